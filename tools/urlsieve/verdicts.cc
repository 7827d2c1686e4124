#include "verdicts.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "output.h"

namespace urlsieve::cli {
namespace {

constexpr size_t kMostCausesTold = 10;

std::string_view ColorOf(Verdict verdict) {
  if (verdict == Verdict::kBlocked) return "\033[1;31m";
  return verdict == Verdict::kClean || verdict == Verdict::kAllowed
             ? "\033[32m"
             : "\033[33m";
}

// In a spreadsheet, these would start a formula or a quoted field.
void AppendInert(std::string_view text, std::string& out) {
  const char first = text.empty() ? ' ' : text.front();
  if (first == '=' || first == '+' || first == '-' || first == '@' ||
      first == '"') {
    absl::StrAppendFormat(&out, "%%%02X", first);
    text.remove_prefix(1);
  }
  AppendPrintable(text, out);
}

}  // namespace

std::string JoinFeeds(const std::vector<std::string>& feeds) {
  std::string joined;
  for (const std::string& feed : feeds) {
    if (!joined.empty()) joined += ',';
    AppendInert(absl::StrReplaceAll(feed, {{",", "%2C"}}), joined);
  }
  return joined;
}

void AppendVerdictFields(std::string_view url, const Result& result,
                         std::string& out) {
  if (UseColor()) {
    out.append(ColorOf(result.verdict))
        .append(VerdictName(result.verdict))
        .append("\033[0m");
  } else {
    out += VerdictName(result.verdict);
  }
  out += '\t';
  AppendInert(url, out);
  out += '\t';
  if (!result.rule.empty()) AppendPrintable(result.rule, out);
  out += '\t';
  if (!result.feeds.empty()) out += JoinFeeds(result.feeds);
}

std::vector<Json::Member> VerdictMembers(std::string_view url,
                                         const Result& result) {
  std::vector<Json::Member> members = {
      {"verdict", VerdictName(result.verdict)},
      {"url", url},
      {"rule", result.rule.empty() ? Json() : Json(result.rule)},
      {"feeds", result.feeds}};
  if (!result.cause.ok()) {
    members.emplace_back("cause", std::string(result.cause.message()));
  }
  return members;
}

void CauseLog::Note(const Result& result) {
  if (result.verdict != Verdict::kMaybe || told_.size() == kMostCausesTold) {
    return;
  }
  const auto [cause, is_new] = told_.emplace(result.cause.message());
  if (is_new) PrintError(absl::UnavailableError("maybe: " + *cause));
}

std::vector<std::pair<std::string_view, uint64_t>> NamedCounters(
    const Counters& counters) {
  return {{"urls", counters.urls},
          {"blocked", counters.blocked},
          {"allowed", counters.allowed},
          {"clean", counters.clean},
          {"maybe", counters.maybe},
          {"invalid", counters.invalid},
          {"accesses_avoided", counters.accesses_avoided},
          {"false_positives", counters.false_positives},
          {"disk_accesses", counters.disk_accesses},
          {"server_accesses", counters.server_accesses},
          {"cache_hits", counters.cache_hits}};
}

void PrintCounters(const Counters& counters, bool json) {
  const auto named = NamedCounters(counters);
  if (json) {
    PrintToStderr(Json::Object({named.begin(), named.end()}).Line());
    return;
  }
  for (const auto& [name, value] : named) {
    PrintToStderr(absl::StrFormat("%-17s%d\n", std::string(name), value));
  }
}

}  // namespace urlsieve::cli
