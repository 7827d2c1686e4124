#include "rule/parse.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "base/words.h"
#include "rule/regex_set.h"
#include "url/host.h"
#include "url/quick_check.h"
#include "url/url.h"
#include "urlsieve/listing.h"

namespace urlsieve::rule {
namespace {

// Takes a wildcard's place while the entry is made canonical, which leaves
// these letters as they are and would turn "%2A" into a star.
constexpr std::string_view kStandIn = "zqjwildcardjqz";

absl::Status Refusal(const char* reason) {
  return absl::InvalidArgumentError(reason);
}

// Takes a scope's mark off the front of `entry`.
Scope ConsumeScope(std::string_view& entry) {
  Scope scope = ConsumePrefix(entry, "=") ? Scope::kHostOnly : Scope::kDomain;
  // "./file.txt" and "...more" are not marked.
  if (scope == Scope::kDomain && entry.size() > 1 && entry[0] == '.' &&
      entry[1] != '.' && entry[1] != '/') {
    entry.remove_prefix(1);
    scope = Scope::kSuffix;
  }
  while (ConsumePrefix(entry, "*.")) scope = Scope::kSuffix;
  return scope;
}

// Refuses text that parses as a URL, but that nobody meant as one.
absl::Status CheckIsEntry(const url::Url& parsed, Scope scope) {
  const url::RawParts& raw = parsed.raw();
  if (parsed.host() == ".") return Refusal("no host");
  // With a scheme too: no such host resolves, and the rule would be printed
  // without its scheme.
  if (parsed.LooksLikeProse() ||
      parsed.host().find_first_of(url::kProseMarks) != raw.host.npos) {
    return Refusal("a table row or prose");
  }
  if (!raw.scheme.empty()) return absl::OkStatus();
  if (raw.has_userinfo && raw.tail.empty()) return Refusal("an e-mail address");
  // A number is a word too, though it parses as a dotted address.
  const bool is_word =
      url::IsAddress(parsed.host())
          ? raw.host.find_first_of(".:") == raw.host.npos
          : scope == Scope::kDomain && IsOneLabel(parsed.host()) &&
                (parsed.host() != kStandIn || raw.tail.empty());
  return is_word ? Refusal("a word with no dot") : absl::OkStatus();
}

// Puts kStandIn for each star that is a wildcard, and returns how many it did.
size_t MarkWildcards(std::string& entry) {
  url::Url parsed;
  if (!parsed.Parse(entry).ok() || parsed.raw().scheme.empty()) {
    return absl::StrReplaceAll({{"*", ToAbsl(kStandIn)}}, &entry);
  }
  if (!entry.ends_with("/*")) return 0;
  entry.replace(entry.size() - 1, 1, kStandIn);
  return 1;
}

// Turns the stand-ins into wildcards, and drops those that add nothing.
absl::Status RestoreWildcards(size_t count, std::string& text) {
  const size_t restored =
      absl::StrReplaceAll({{ToAbsl(kStandIn), {&kWildcard, 1}}}, &text);
  if (restored > count) return Refusal("a pattern that cannot be read");
  const auto repeats = std::ranges::unique(
      text, [](char a, char b) { return a == kWildcard && b == kWildcard; });
  text.erase(repeats.begin(), repeats.end());
  for (std::string_view rest = HostOf(text); !rest.empty();) {
    const std::string_view label = TakeUntil(rest, '.');
    // One that cannot be mapped keeps its bytes, escaped.
    const bool is_international =
        label.starts_with("xn--") || label.contains('%');
    if (is_international && label.contains(kWildcard)) {
      return Refusal("a * in an international label");
    }
  }
  // A path covers all under it by itself.
  while (!text.contains('?') && text.ends_with("/#")) {
    text.resize(text.size() - 2);
  }
  return absl::OkStatus();
}

// Drops the first labels while they are a lone star, which marks a scope.
bool DropLeadingStars(std::string& text) {
  std::string_view rest = text;
  while (rest.starts_with("#.") || rest.starts_with("*."))
    rest.remove_prefix(2);
  if (rest.size() == text.size()) return false;
  text.erase(0, text.size() - rest.size());
  // What is left may spell an address.
  const std::string_view host = HostOf(text);
  if (const auto address = url::ParseIpv4(host)) {
    text.replace(0, host.size(), url::ToString(*address));
  }
  return true;
}

// Leaves the canonical text in `text`. A marked scope is kSuffix so far.
absl::StatusOr<Parsed> ParseUrl(std::string_view entry, Scope scope,
                                std::string& text) {
  std::string marked;
  size_t wildcards = 0;
  if (entry.contains('*')) {
    wildcards = MarkWildcards(marked.assign(entry));
    entry = marked;
  }
  url::Url parsed;
  URLSIEVE_TRY(parsed.Parse(entry));
  URLSIEVE_TRY(CheckIsEntry(parsed, scope));
  text = parsed.host();
  std::string_view path = parsed.paths().resolved;
  ConsumeSuffix(path, "/");
  text += path;
  Narrowing narrowing = Narrowing::kNone;
  const std::string_view tail = parsed.StrippedTail();
  if (parsed.query()) {
    text.append("?").append(*parsed.query());
  } else if (path.empty() && tail.substr(std::min(tail.find('#'), tail.size()))
                                 .starts_with("#!")) {
    text += '?';
    narrowing = Narrowing::kRootPage;
  }
  if (wildcards > 0) URLSIEVE_TRY(RestoreWildcards(wildcards, text));
  if (DropLeadingStars(text)) scope = Scope::kSuffix;
  // Such a rule would match nothing that was meant, and read back as another.
  if (text.starts_with('=') || HostOf(text).contains('*')) {
    return Refusal("a * or = in the host of a full URL");
  }
  if (text == "#") return Refusal("a pattern that covers every URL");
  if (text.size() > kMaxRuleBytes) {
    return Refusal("longer than the limit of 64 KiB a rule");
  }
  const bool is_pattern = text.contains(kWildcard);
  return Parsed{{text, scope, is_pattern ? Form::kSitePattern : Form::kLiteral},
                narrowing};
}

bool NamesASite(const Rule& pattern, IsPublicSuffix is_public_suffix) {
  const std::string_view site = HostOf(pattern.Anchor());
  if (IsOneLabel(site)) return false;
  // A host that is spelled out says by itself that it is meant.
  return site.size() == HostOf(pattern.text).size() ||
         !(url::IsAddress(site) || is_public_suffix(site));
}

// Gives equal rules one scope, and keeps an unmarked name off others' sites.
void SettleScope(std::string_view host, IsPublicSuffix is_public_suffix,
                 Parsed& parsed) {
  Rule& rule = parsed.rule;
  if (rule.is_pattern() && !NamesASite(rule, is_public_suffix)) {
    rule.form = Form::kSitelessPattern;
  }
  if (url::IsAddress(host)) {
    // Only "=" keeps the page 192.0.2.0/24 from reading back as a range.
    rule.scope = url::ParseRange(rule.text) ? Scope::kHostOnly : Scope::kDomain;
    return;
  }
  if (rule.scope == Scope::kHostOnly) return;
  const bool is_whole_site =
      !rule.is_pattern() && (host.size() == rule.text.size() ||
                             (parsed.narrowing == Narrowing::kRootPage &&
                              rule.scope == Scope::kDomain));
  if (!is_whole_site) {
    const bool needs_mark = IsOneLabel(host) && host != "#";
    rule.scope = needs_mark ? Scope::kSuffix : Scope::kDomain;
  } else if (!is_public_suffix(host)) {
    rule.scope = Scope::kDomain;
  } else if (rule.scope == Scope::kDomain) {
    rule.scope = Scope::kHostOnly;
    if (parsed.narrowing == Narrowing::kNone) {
      parsed.narrowing = Narrowing::kPublicSuffix;
    }
  }
}

absl::StatusOr<Parsed> ParseRegex(std::string_view expression) {
  // Taken for a regular expression, the path "/gate/" would block "navigate".
  static constexpr ByteSet kOperators("\\^$*+?([{|");
  if (!kOperators.AnyIn(expression)) return Refusal("a path with no host");
  URLSIEVE_TRY(CheckRegex(expression));
  return Parsed{{expression, Scope::kDomain, Form::kRegex}};
}

}  // namespace

absl::StatusOr<Parsed> Parse(std::string_view entry,
                             IsPublicSuffix is_public_suffix,
                             std::string& scratch) {
  entry = FromAbsl(absl::StripAsciiWhitespace(ToAbsl(entry)));
  if (entry.size() > 2 && entry[0] == '/' && entry[1] != '/' &&
      entry.back() == '/') {
    return ParseRegex(entry.substr(1, entry.size() - 2));
  }
  const Scope scope = ConsumeScope(entry);
  Parsed parsed{{entry, scope}};
  // Most entries are a canonical host and nothing else.
  const url::QuickHost quick = url::FindQuickHost(entry);
  const bool is_canonical_host =
      quick.found() && quick.begin == 0 && quick.end == entry.size() &&
      (!quick.numeric || url::IsDottedDecimal(entry));
  if (!is_canonical_host) {
    const std::optional<url::AddressRange> range =
        scope == Scope::kHostOnly ? std::nullopt : url::ParseRange(entry);
    if (!range) {
      URLSIEVE_ASSIGN(parsed, ParseUrl(entry, scope, scratch));
    } else if (range->IsSingle()) {
      parsed.rule.text = scratch = url::ToString(*range);
    } else {
      return Parsed{{{}, Scope::kRange, Form::kLiteral, *range}};
    }
  }
  SettleScope(is_canonical_host ? entry : HostOf(parsed.rule.text),
              is_public_suffix, parsed);
  return parsed;
}

}  // namespace urlsieve::rule
