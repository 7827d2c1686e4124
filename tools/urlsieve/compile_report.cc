#include "compile_report.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "json.h"
#include "output.h"

namespace urlsieve::cli {
namespace {

constexpr size_t kLinesShown = 5;
constexpr size_t kUndoneShown = 20;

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
                        {"records", feed.records},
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
    if (feed.records > feed.read) {
      Print(absl::StrFormat(
          "  %s: %s read, %s skipped\n", Count(feed.records, "record"),
          WithCommas(feed.read), WithCommas(feed.records - feed.read)));
    }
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

}  // namespace

void PrintCompileReport(const CompileReport& report, const std::string& path,
                        bool json) {
  (json ? PrintJson : PrintText)(report, path);
}

std::string RejectLine(const Reject& reject, bool json) {
  if (json) {
    return Json::Object({{"source", reject.source},
                         {"line", reject.line},
                         {"reason", reject.reason},
                         {"text", reject.text}})
        .Line();
  }
  return absl::StrCat(Printable(reject.source), "\t", reject.line, "\t",
                      Printable(reject.reason), "\t", Printable(reject.text),
                      "\n");
}

}  // namespace urlsieve::cli
