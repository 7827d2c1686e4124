#include "feed/formats/adblock_pattern.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/strings.h"
#include "base/words.h"
#include "feed/entry.h"

namespace urlsieve::feed {
namespace {

using Entries = std::array<std::string, 2>;

enum class Start : uint8_t { kAnywhere, kLabel, kHost };
enum class End : uint8_t { kAnywhere, kSeparator, kUrl };

// A pattern with its anchors taken off.
struct Pattern {
  Start start = Start::kAnywhere;
  std::string_view text;
  End end = End::kAnywhere;
};

Pattern TakeAnchors(std::string_view text) {
  Pattern pattern;
  if (ConsumePrefix(text, "||")) {
    pattern.start = Start::kLabel;
  } else {
    const bool at_start = ConsumePrefix(text, "|");
    if (ConsumePrefix(text, "https://") || ConsumePrefix(text, "http://") ||
        ConsumePrefix(text, "http*://") || ConsumePrefix(text, "://")) {
      pattern.start = Start::kHost;
    } else if (at_start) {
      return {};  // Another scheme, or a part of one.
    }
  }
  if (ConsumeSuffix(text, "|")) pattern.end = End::kUrl;
  if (ConsumeSuffix(text, "^")) pattern.end = End::kSeparator;
  while (ConsumeSuffix(text, "*")) {
    pattern.end = ConsumeSuffix(text, "^") ? End::kSeparator : End::kAnywhere;
  }
  while (pattern.start == Start::kAnywhere && ConsumePrefix(text, "*")) {
  }
  pattern.text = Trim(text);
  return pattern;
}

// What ends the rule on a path, or on a path and a query.
std::string_view Ending(std::string_view tail, End end) {
  if (tail.empty() || end == End::kSeparator) return "";
  const size_t query = tail.find('?');
  if (end == End::kUrl) return query == tail.npos ? "?" : "";
  const bool at_boundary =
      query == tail.npos ? tail.back() == '/' : query + 1 == tail.size();
  return at_boundary ? "" : "*";
}

// `tail` may come anywhere in the path or the query of `site`.
void AnywhereOn(std::string_view site, std::string_view tail, End end,
                Entries& entries) {
  entries[0] = Concat(site, "/*", tail, Ending(tail, end));
  if (tail.starts_with('/')) entries[1] = Concat(site, tail, Ending(tail, end));
}

// False unless the pattern starts with a whole host, and a wildcard can say the
// rest.
bool TranslateSite(const Pattern& pattern, Entries& entries) {
  static constexpr ByteSet kHostEnds("/?^");
  std::string_view host = pattern.text.substr(0, kHostEnds.Find(pattern.text));
  std::string_view tail = pattern.text.substr(host.size());
  const bool dotted = host.contains('.') || host.starts_with('[');
  // "||ads." is any name that starts so, and "||ad" any label.
  const bool whole_host = pattern.end != End::kAnywhere || !tail.empty();
  if (host.empty() || host[0] == '.' ||
      (!whole_host && (!dotted || host.back() == '.')) ||
      (pattern.start == Start::kAnywhere &&
       !(absl::ascii_isalnum(host[0]) && dotted && whole_host))) {
    return false;
  }
  const bool anywhere = ConsumePrefix(tail, "^*") ||
                        (!host.ends_with(".*") && ConsumeSuffix(host, "*"));
  if (!anywhere && tail.starts_with("^/")) tail.remove_prefix(1);
  if (tail.contains('^')) return false;

  // "=" keeps the page "192.0.2.0/24" from reading as a range.
  std::string& site = entries[0];
  if (!IsHostName(host) && IsAddressEntry(host)) {
    site = tail.empty() ? "" : "=";
  } else if (pattern.start != Start::kAnywhere) {
    site = pattern.start == Start::kHost ? "=" : "*.";
  }
  site += host;
  if (!IsEntry(site)) return false;
  if (anywhere && !tail.empty()) {
    AnywhereOn(std::string(site), tail, pattern.end, entries);
  } else {
    site.append(tail).append(Ending(tail, pattern.end));
  }
  return true;
}

std::string AsRegex(const Pattern& pattern) {
  constexpr std::string_view kSeparator = R"([^\w.%-])";
  std::string regex;
  if (pattern.start != Start::kAnywhere) regex = R"(^\w+://)";
  if (pattern.start == Start::kLabel) regex += R"(([^/?]*\.)?)";
  for (const char c : pattern.text) {
    if (c == '*' || c == '^') {
      regex += c == '*' ? ".*" : kSeparator;
      continue;
    }
    if (absl::ascii_ispunct(c)) regex += '\\';
    regex += c;
  }
  if (pattern.end == End::kSeparator) regex += Concat("(", kSeparator, "|$)");
  if (pattern.end == End::kUrl) regex += '$';
  return regex;
}

std::string RegexEntry(std::string_view regex, bool match_case) {
  return Concat("/", match_case ? "(?-i)" : "", "(?:", regex, ")/");
}

}  // namespace

void TranslateAdblockPattern(std::string_view text, bool match_case,
                             Entries& entries) {
  for (std::string& entry : entries) entry.clear();
  if (text.size() > 2 && text.front() == '/' && text.back() == '/') {
    entries[0] = RegexEntry(text.substr(1, text.size() - 2), match_case);
    return;
  }
  const Pattern pattern = TakeAnchors(text);
  // A canonical URL has no fragment.
  static constexpr ByteSet kNeverMatched("|#");
  const auto is_sign = [](char c) {
    return absl::ascii_isascii(c) && !absl::ascii_isalnum(c);
  };
  if (std::ranges::all_of(pattern.text, is_sign) ||
      kNeverMatched.AnyIn(pattern.text)) {
    return;
  }
  if (pattern.start == Start::kAnywhere && pattern.text.starts_with('/') &&
      !pattern.text.starts_with("//") && !pattern.text.contains('^')) {
    AnywhereOn("*", pattern.text, pattern.end, entries);
  } else if (!TranslateSite(pattern, entries)) {
    entries[0] = RegexEntry(AsRegex(pattern), match_case);
    return;
  }
  if (match_case) return;
  for (std::string& entry : entries) absl::AsciiStrToLower(&entry);
}

}  // namespace urlsieve::feed
