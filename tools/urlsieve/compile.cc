#include <filesystem>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "command.h"
#include "json.h"
#include "output.h"
#include "roles.h"
#include "urlsieve/compiler.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli {
namespace {

constexpr size_t kLinesShown = 5;
constexpr size_t kUndoneShown = 20;

// A path may have a '=' in it too, so a file that exists comes first.
void SplitOffName(FeedFile& feed) {
  const size_t equals = feed.path.find('=');
  std::error_code error;
  if (equals == feed.path.npos || std::filesystem::exists(feed.path, error))
    return;
  feed.options.name = feed.path.substr(0, equals);
  feed.path.erase(0, equals + 1);
}

// The values of an option that is written VALUE or FEED=VALUE.
class PerFeed {
 public:
  explicit PerFeed(const std::vector<std::string>& arguments) {
    for (const std::string& argument : arguments) {
      const size_t equals = argument.rfind('=');
      if (equals == argument.npos) {
        for_all_ = argument;
      } else {
        values_[argument.substr(0, equals)] = argument.substr(equals + 1);
        unused_.insert(argument.substr(0, equals));
      }
    }
  }

  const std::string& for_all() const { return for_all_; }

  // The value given for the feed by its name, its path or its file's name.
  std::optional<std::string> For(const FeedFile& feed) {
    for (const std::string& key :
         {feed.options.name, feed.path,
          std::filesystem::path(feed.path).filename().string()}) {
      if (!values_.contains(key)) continue;
      unused_.erase(key);
      return values_[key];
    }
    return std::nullopt;
  }

  absl::Status CheckAllUsed(const std::string& option) const {
    if (unused_.empty()) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat(option, ": no feed is called ", *unused_.begin()));
  }

 private:
  std::string for_all_;
  std::map<std::string, std::string> values_;
  std::set<std::string> unused_;
};

Json ToJson(const std::vector<Remark>& remarks) {
  std::vector<Json> items;
  for (const Remark& remark : remarks) {
    std::vector<Json> examples;
    examples.reserve(remark.examples.size());
    for (const auto& [line, text] : remark.examples) {
      examples.push_back(Json::Object({{"line", line}, {"text", text}}));
    }
    items.push_back(Json::Object({{"reason", remark.reason},
                                  {"count", remark.count},
                                  {"examples", examples}}));
  }
  return items;
}

Json ToJson(const std::vector<HeldRule>& rules) {
  std::vector<Json> items;
  items.reserve(rules.size());
  for (const auto& [rule, reason, line] : rules) {
    items.push_back(
        Json::Object({{"rule", rule}, {"reason", reason}, {"line", line}}));
  }
  return items;
}

void PrintJson(const CompileReport& report, const std::string& path) {
  for (const FeedReport& feed : report.feeds) {
    Print(Json::Object({{"feed", feed.name},
                        {"source", feed.source},
                        {"format", feed.format},
                        {"column", feed.column.empty() ? Json() : feed.column},
                        {"allow", feed.role == RuleKind::kAllow},
                        {"role", RuleKindName(feed.role)},
                        {"trusted", feed.trusted},
                        {"read", feed.read},
                        {"rules", feed.rules},
                        {"unique_rules", feed.unique_rules},
                        {"skipped", ToJson(feed.skipped)},
                        {"narrowed", ToJson(feed.narrowed)},
                        {"warnings", ToJson(feed.warnings)},
                        {"held_back", ToJson(feed.held_back)}})
              .Line());
  }
  for (const auto& [rule, feeds, allow_rule] : report.undone) {
    Print(Json::Object({{"undone", rule}, {"feeds", feeds}, {"by", allow_rule}})
              .Line());
  }
  Print(Json::Object({{"database", path},
                      {"read", report.read},
                      {"merged", report.merged},
                      {"block_rules", report.database.block_rules},
                      {"log_rules", report.database.log_rules},
                      {"allow_rules", report.database.allow_rules},
                      {"file_bytes", report.database.file_bytes},
                      {"ignored_files", report.ignored_files}})
            .Line());
}

std::string Count(uint64_t count, const std::string& noun) {
  return absl::StrCat(WithCommas(count), " ", noun, count == 1 ? "" : "s");
}

void PrintRemarks(const char* label, const std::vector<Remark>& remarks) {
  for (const auto& [reason, count, examples] : remarks) {
    const auto shown =
        std::span(examples).first(std::min(examples.size(), kLinesShown));
    const std::string lines = absl::StrJoin(
        shown, ", ",
        [](std::string* out, const auto& e) { absl::StrAppend(out, e.line); });
    Print(absl::StrFormat("  %s %s: %s (line%s %s%s), such as: %s\n", label,
                          WithCommas(count), reason,
                          shown.size() > 1 ? "s" : "", lines,
                          examples.size() > shown.size() ? ", ..." : "",
                          Printable(examples[0].text.substr(0, 60))));
  }
}

void PrintHeldBack(const FeedReport& feed) {
  if (feed.held_back.empty()) return;
  Print(absl::StrFormat("  %s held back; --trust %s restores %s:\n",
                        Count(feed.held_back.size(), "rule"),
                        Printable(feed.path),
                        feed.held_back.size() == 1 ? "it" : "them"));
  for (const auto& [rule, reason, line] : feed.held_back) {
    Print(absl::StrFormat("    %s (line %d), %s\n", Printable(rule), line,
                          std::string(reason)));
  }
}

void PrintText(const CompileReport& report, const std::string& path) {
  for (const FeedReport& feed : report.feeds) {
    const std::string column =
        feed.column.empty() ? "" : ", column " + Printable(feed.column);
    Print(absl::StrFormat(
        "%s (%s%s): %s, %s in no other feed\n", Printable(feed.name),
        feed.format, column,
        Count(feed.rules, feed.role == RuleKind::kBlock
                              ? "rule"
                              : std::string(RuleKindName(feed.role)) + " rule"),
        WithCommas(feed.unique_rules)));
    PrintRemarks("skipped", feed.skipped);
    PrintRemarks("narrowed", feed.narrowed);
    PrintRemarks("warning for", feed.warnings);
    PrintHeldBack(feed);
  }
  for (const std::string& file : report.ignored_files) {
    Print(Printable(file) + ": ignored, not a feed\n");
  }
  if (!report.undone.empty()) {
    Print("Block rules that allow rules undo, wholly or in part: " +
          WithCommas(report.undone.size()) + "\n");
  }
  for (size_t i = 0; i < std::min(report.undone.size(), kUndoneShown); ++i) {
    const auto& [rule, feeds, allow_rule] = report.undone[i];
    Print(absl::StrFormat("  %s (%s) by %s\n", rule,
                          Printable(absl::StrJoin(feeds, ", ")), allow_rule));
  }
  if (report.undone.size() > kUndoneShown) Print("  ... --json lists all\n");
  Print(absl::StrFormat(
      "%s: %s%s and %s (%s read, %s merged), %s bytes\n", Printable(path),
      Count(report.database.block_rules, "block rule"),
      report.database.log_rules == 0
          ? ""
          : ", " + Count(report.database.log_rules, "log rule"),
      Count(report.database.allow_rules, "allow rule"), WithCommas(report.read),
      WithCommas(report.merged), WithCommas(report.database.file_bytes)));
}

class Compile : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("FEED", &feeds_,
                "A file, a directory or - to block; NAME=PATH names it");
    options.Add("-o,--output", &output_, "The database to write")
        .ValueName("DB")
        .Required();
    roles_.Declare(options);
    options.Add("--column", &columns_, "The column that holds the entries")
        .ValueName("[FEED=]NAME|N");
    options
        .Add("--format", &formats_,
             "Overrule the content: " + absl::StrJoin(FeedFormats(), ", "))
        .ValueName("[FEED=]FORMAT");
    options.Add("--bits", &bits_, "The filter's size");
    options.Add("--filter", &filter_, "The filter's kind")
        .OneOf({"bloom", "ribbon"});
    options.Add("--accept-empty", &options_.accept_empty,
                "Accept a feed that holds no rule");
    options.Add("--accept-shrunk", &options_.accept_shrunk,
                "Accept a feed that has lost over half of its rules");
    options.Add("--accept-dropped", &options_.accept_dropped,
                "Accept that a feed of the old database is gone");
  }

  absl::StatusOr<Exit> Run() override {
    if (bits_ == 0) return absl::InvalidArgumentError("--bits cannot be 0");
    URLSIEVE_ASSIGN(const std::vector<FeedFile> files, Files());
    Progress progress;
    options_.filter = {filter_ == "ribbon" ? FilterChoice::Kind::kRibbon
                                           : FilterChoice::Kind::kBloom,
                       bits_.value_or(0)};
    options_.progress = [&progress](std::string_view feed, uint64_t rules) {
      if (!progress.Due()) return;
      progress.Show(WithCommas(rules) + " rules, reading " + Printable(feed));
    };
    Compiler compiler(options_);
    URLSIEVE_TRY(compiler.AddFiles(files));
    URLSIEVE_ASSIGN(const CompileReport report,
                    std::move(compiler).Write(output_));
    progress.Erase();
    (json ? PrintJson : PrintText)(report, output_);
    return Exit::kOk;
  }

 private:
  // An allow list is seldom shaped like the feeds, so it is not forced to be.
  absl::StatusOr<std::vector<FeedFile>> Files() const {
    PerFeed columns(columns_);
    PerFeed formats(formats_);
    std::vector<FeedFile> files;
    files.reserve(feeds_.size());
    for (const std::string& path : feeds_) files.push_back({path});
    for (FeedFile& file : roles_.Files()) files.push_back(std::move(file));
    if (files.empty()) return absl::InvalidArgumentError("FEED is required");
    for (FeedFile& file : files) {
      SplitOffName(file);
      const bool overrides = file.options.overrides();
      const std::optional<std::string> column = columns.For(file);
      file.options.column = column.value_or(columns.for_all());
      file.options.column_is_fallback = overrides && !column;
      file.options.format =
          formats.For(file).value_or(overrides ? "" : formats.for_all());
    }
    URLSIEVE_TRY(columns.CheckAllUsed("--column"));
    URLSIEVE_TRY(formats.CheckAllUsed("--format"));
    return files;
  }

  std::vector<std::string> feeds_;
  RoleOptions roles_;
  std::vector<std::string> columns_;
  std::vector<std::string> formats_;
  std::string output_;
  std::string filter_;
  std::optional<uint64_t> bits_;
  CompilerOptions options_;
};

[[maybe_unused]] const bool kRegistered =
    Register({"compile", "Compile feeds into a database",
              "urlsieve compile feeds/* --allow top-sites.csv -o all.sieve"},
             std::make_unique<Compile>());

}  // namespace
}  // namespace urlsieve::cli
