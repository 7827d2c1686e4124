// A rule as a value, from the feed that lists it to the verdict.
#ifndef URLSIEVE_RULE_RULE_H_
#define URLSIEVE_RULE_RULE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/internal.h"
#include "url/address.h"

namespace urlsieve::rule {

// The numbers of these two are stored in databases.
enum class Scope : uint8_t {
  kDomain,    // The host and its subdomains.
  kSuffix,    // The same, but it takes "*." to say so: a public suffix.
  kHostOnly,  // Written with "=".
  kRange,
};

enum class Form : uint8_t {
  kLiteral,
  kSitePattern,      // Has a wildcard, and lies within one site.
  kSitelessPattern,  // Has a wildcard, and may match any site's URLs.
  kRegex,
};

// Stands for "*" in a pattern's text. Canonical text has no such byte, while it
// may have stars of its own.
inline constexpr char kWildcard = '#';

// A URL or a rule, taken apart. The path has no slash at its end.
struct Parts {
  std::string_view host;
  std::string_view path;
  std::optional<std::string_view> query;
};

// The host of a rule's text: all before the first '/' or '?'.
inline std::string_view HostOf(std::string_view text) {
  text = text.substr(0, text.find('/'));
  return text.substr(0, text.find('?'));
}

// Whether a canonical host is a name with no dot.
inline bool IsOneLabel(std::string_view host) {
  return !host.contains('.') && !host.starts_with('[');
}

// A set of URLs. It does not own its text.
struct URLSIEVE_INTERNAL Rule {
  bool is_range() const { return scope == Scope::kRange; }
  bool is_pattern() const { return form != Form::kLiteral; }
  bool is_siteless() const { return form >= Form::kSitelessPattern; }

  // Of a range or a regular expression, all are empty.
  Parts parts() const;

  // Whether it covers every page of its hosts.
  bool IsWholeHost() const;

  // One with upper case, outside "%XX", matches that spelling only.
  bool IsCaseSensitive() const;

  // Its range, or the one address that is its host.
  std::optional<url::AddressRange> Addresses() const;

  // The part of the text that every URL under the rule has as it stands: from a
  // label of its host on, and with no slash at the end. Of a pattern with a
  // wildcard in its host, that is the labels after it. May be empty.
  std::string_view Anchor() const;

  // As users read it. Parse() turns that back into the same rule.
  void AppendTo(std::string& out) const;
  std::string ToString() const;

  // Canonical `host[/path][?query]` with no slash at the end of the path, or a
  // regular expression. Empty for a range.
  std::string_view text;
  Scope scope = Scope::kDomain;
  Form form = Form::kLiteral;
  url::AddressRange range = {};
};

URLSIEVE_INTERNAL bool operator==(const Rule& a, const Rule& b);

}  // namespace urlsieve::rule

#endif  // URLSIEVE_RULE_RULE_H_
