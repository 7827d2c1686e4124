#include "absl/strings/str_format.h"
#include "command.h"
#include "json.h"
#include "location.h"
#include "output.h"
#include "urlsieve/database.h"
#include "urlsieve/filter.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli {
namespace {

class Inspect : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("DB", &path_, "A compiled database").Required();
    options.Add("--verify", &verify_, "Read and verify every block too");
  }

  absl::StatusOr<Exit> Run() override {
    URLSIEVE_ASSIGN(const Database database, OpenDatabase(path_));
    if (verify_) URLSIEVE_TRY(database.ForEachRule([](const StoredRule&) {}));
    const FilterInfo filter = database.filter().info();
    Print(json ? AsJson(database.info(), filter)
               : AsText(database.info(), filter));
    return Exit::kOk;
  }

 private:
  std::string AsText(const DatabaseInfo& info, const FilterInfo& filter) const {
    std::string text = absl::StrFormat(
        "format   version %d, id %016x\n"
        "size     %s bytes on disk, %s in memory\n"
        "rules    %s block, %s allow; %s are address ranges\n"
        "filter   %s, %s bits (%s bytes), %s keys, %d hashes\n"
        "         %.2f%% full, passes %.4g%% of absent keys\n"
        "blocks   %s%s\n",
        info.format_version, info.id, WithCommas(info.file_bytes),
        WithCommas(info.memory_bytes), WithCommas(info.block_rules),
        WithCommas(info.allow_rules), WithCommas(info.range_rules),
        std::string(FilterKindName(filter.kind)), WithCommas(filter.bits),
        WithCommas((filter.bits + 7) / 8), WithCommas(filter.keys),
        filter.hashes, 100 * filter.fill, 100 * filter.expected_error,
        WithCommas(info.blocks), verify_ ? ", all verified" : "");
    for (const FeedInfo& feed : info.feeds) {
      absl::StrAppendFormat(&text,
                            "feed     %s: %s rules, %s in no other feed\n",
                            Printable(feed.name), WithCommas(feed.rules),
                            WithCommas(feed.unique_rules));
    }
    return text;
  }

  std::string AsJson(const DatabaseInfo& info, const FilterInfo& filter) const {
    std::vector<Json> feeds;
    feeds.reserve(info.feeds.size());
    for (const FeedInfo& feed : info.feeds) {
      feeds.push_back(Json::Object({{"name", feed.name},
                                    {"rules", feed.rules},
                                    {"unique_rules", feed.unique_rules}}));
    }
    return Json::Object(
               {{"format_version", info.format_version},
                {"id", absl::StrFormat("%016x", info.id)},
                {"file_bytes", info.file_bytes},
                {"memory_bytes", info.memory_bytes},
                {"block_rules", info.block_rules},
                {"allow_rules", info.allow_rules},
                {"range_rules", info.range_rules},
                {"filter",
                 Json::Object({{"kind", FilterKindName(filter.kind)},
                               {"bits", filter.bits},
                               {"bytes", (filter.bits + 7) / 8},
                               {"keys", filter.keys},
                               {"hashes", filter.hashes},
                               {"fill", filter.fill},
                               {"expected_error", filter.expected_error}})},
                {"blocks", info.blocks},
                {"verified", verify_},
                {"feeds", feeds}})
        .Line();
  }

  std::string path_;
  bool verify_ = false;
};

const bool kRegistered =
    Register({"inspect", "Describe a database: its rules, filter and feeds",
              "urlsieve inspect blocklist.sieve --verify"},
             std::make_unique<Inspect>());

}  // namespace
}  // namespace urlsieve::cli
