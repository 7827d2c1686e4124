#include "verdicts.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/time.h"
#include "common/counters.h"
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

}  // namespace

void AppendInert(std::string_view text, std::string& out) {
  const char first = text.empty() ? ' ' : text.front();
  if (first == '=' || first == '+' || first == '-' || first == '@' ||
      first == '"') {
    absl::StrAppendFormat(&out, "%%%02X", first);
    text.remove_prefix(1);
  }
  AppendPrintable(text, out);
}

Json OrNull(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

std::string DetailsText(const Details& details) {
  std::string text;
  const auto add = [&text](const char* name, const std::string& value) {
    if (value.empty()) return;
    const char* const quote = !value.contains(' ') ? "" : "\"";
    absl::StrAppendFormat(
        &text, " %s=%s%s%s", name, quote,
        absl::StrReplaceAll(Printable(value), {{"\"", "%22"}}), quote);
  };
  add("threat", details.threat);
  add("reference", details.reference);
  add("first_seen", FormatTime(details.first_seen));
  add("expires", FormatTime(details.expires));
  return text;
}

std::vector<Json::Member> ListingMembers(const Listing& listing) {
  const Details& details = listing.details;
  std::vector<Json::Member> members = {
      {"rule", listing.rule},
      {"feed", listing.feed},
      {"action", RuleKindName(listing.action)},
      {"threat", OrNull(details.threat)},
      {"reference", OrNull(details.reference)},
      {"first_seen", OrNull(FormatTime(details.first_seen))},
      {"expires", OrNull(FormatTime(details.expires))}};
  if (listing.overridden) members.emplace_back("overridden", true);
  if (!listing.held_back.empty()) members.emplace_back("held_back", true);
  return members;
}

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
  if (!result.reason.empty()) out.append(" (").append(result.reason) += ')';
}

std::vector<Json::Member> VerdictMembers(std::string_view url,
                                         const Result& result) {
  std::vector<Json> listings;
  listings.reserve(result.listings.size());
  for (const Listing& listing : result.listings) {
    listings.push_back(Json::Object(ListingMembers(listing)));
  }
  std::vector<Json::Member> members = {{"verdict", VerdictName(result.verdict)},
                                       {"url", url},
                                       {"rule", OrNull(result.rule)},
                                       {"feeds", result.feeds},
                                       {"listings", listings}};
  if (!result.reason.empty()) members.emplace_back("reason", result.reason);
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
