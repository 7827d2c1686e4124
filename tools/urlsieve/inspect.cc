#include <ctime>

#include "absl/strings/str_format.h"
#include "command.h"
#include "json.h"
#include "location.h"
#include "output.h"
#include "update/freshness.h"
#include "urlsieve/database.h"
#include "urlsieve/filter.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli {
namespace {

std::string FactsOf(const FeedInfo& feed) {
  std::string facts = "; " + std::string(RuleKindName(feed.role));
  if (!feed.format.empty()) facts += ", " + Printable(feed.format);
  if (feed.trusted) facts += ", trusted";
  if (feed.held_back > 0)
    facts += ", " + WithCommas(feed.held_back) + " held back";
  if (feed.skipped > 0) facts += ", " + WithCommas(feed.skipped) + " skipped";
  if (!feed.freshness) return facts;
  const Freshness& freshness = *feed.freshness;
  const int64_t now = std::time(nullptr);
  facts += freshness.fetched_at == 0
               ? "; never fetched"
               : "; " + FormatAge(freshness, now) + " old";
  if (freshness.max_age != 0)
    facts += ", max_age " + FormatSpan(freshness.max_age);
  if (freshness.IsStale(now)) facts += ", stale";
  if (!freshness.error.empty())
    facts += ", failing: " + Printable(freshness.error);
  return facts;
}

class Inspect : public Command {
 public:
  void Declare(Options& options) override {
    DeclareOnlyDatabase(options, path_);
    options.Add("--verify", &verify_, "Read and verify every block too");
    location_.Declare(options);
  }

  absl::StatusOr<Exit> Run() override {
    URLSIEVE_ASSIGN(const Database database, location_.OpenOnlyDatabase(path_));
    if (verify_) URLSIEVE_TRY(database.ForEachListing([](const Listing&) {}));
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
        "rules    %s block, %s log, %s allow; %s are address ranges, %s "
        "patterns\n"
        "filter   %s, %s bits (%s bytes), %s keys, %d hashes\n"
        "         %.2f%% full, passes %.4g%% of absent keys\n"
        "blocks   %s%s\n",
        info.format_version, info.id, WithCommas(info.file_bytes),
        WithCommas(info.memory_bytes), WithCommas(info.block_rules),
        WithCommas(info.log_rules), WithCommas(info.allow_rules),
        WithCommas(info.range_rules), WithCommas(info.pattern_rules),
        std::string(FilterKindName(filter.kind)), WithCommas(filter.bits),
        WithCommas((filter.bits + 7) / 8), WithCommas(filter.keys),
        filter.hashes, 100 * filter.fill, 100 * filter.expected_error,
        WithCommas(info.blocks), verify_ ? ", all verified" : "");
    if (!info.public_suffix_list.empty()) {
      text += "suffixes " + Printable(info.public_suffix_list) + "\n";
    }
    for (const FeedInfo& feed : info.feeds) {
      absl::StrAppendFormat(&text,
                            "feed     %s: %s rules, %s in no other feed%s\n",
                            Printable(feed.name), WithCommas(feed.rules),
                            WithCommas(feed.unique_rules), FactsOf(feed));
    }
    return text;
  }

  std::string AsJson(const DatabaseInfo& info, const FilterInfo& filter) const {
    std::vector<Json> feeds;
    feeds.reserve(info.feeds.size());
    for (const FeedInfo& feed : info.feeds) {
      std::vector<Json::Member> members = {{"name", feed.name},
                                           {"rules", feed.rules},
                                           {"unique_rules", feed.unique_rules},
                                           {"role", RuleKindName(feed.role)},
                                           {"format", feed.format},
                                           {"trusted", feed.trusted},
                                           {"held_back", feed.held_back},
                                           {"skipped", feed.skipped}};
      if (feed.freshness)
        AppendMembers(*feed.freshness, std::time(nullptr), members);
      feeds.push_back(Json::Object(members));
    }
    return Json::Object(
               {{"format_version", info.format_version},
                {"id", absl::StrFormat("%016x", info.id)},
                {"file_bytes", info.file_bytes},
                {"memory_bytes", info.memory_bytes},
                {"block_rules", info.block_rules},
                {"log_rules", info.log_rules},
                {"allow_rules", info.allow_rules},
                {"range_rules", info.range_rules},
                {"pattern_rules", info.pattern_rules},
                {"public_suffix_list", info.public_suffix_list},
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
  LocationOptions location_;
};

const bool kRegistered =
    Register({"inspect", "Describe a database: its rules, filter and feeds",
              "urlsieve inspect blocklist.sieve --verify"},
             std::make_unique<Inspect>());

}  // namespace
}  // namespace urlsieve::cli
