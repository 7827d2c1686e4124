// A rule, and how a feed's entry becomes one.
#ifndef URLSIEVE_DB_RULE_H_
#define URLSIEVE_DB_RULE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/internal.h"
#include "urlsieve/database.h"

namespace urlsieve::db {

enum class Scope : uint8_t {
  kDomain,    // The host and its subdomains.
  kWildcard,  // The same, but it takes "*." to say so: a public suffix.
  kHostOnly,  // Written with "=".
  kRange,     // The text is address/length.
};

struct Rule {
  // Canonical `host[/path][?query]`, with no slash at the end of the path.
  std::string_view text;
  Scope scope = Scope::kDomain;
};

// The rule as users read it, which ParseEntry turns back into the same rule.
std::string PrintRule(const Rule& rule);
void AppendRule(const Rule& rule, std::string& out);

// The host of a rule's text: all before the first '/' or '?'.
URLSIEVE_INTERNAL std::string_view HostOf(std::string_view text);

// Whether a canonical host is a name with no dot.
inline bool IsOneLabel(std::string_view host) {
  return host.find('.') == host.npos && !host.starts_with('[');
}

struct ParsedEntry {
  Rule rule;
  // A root URL with "#!" became the root page alone.
  bool narrowed_to_root_page = false;
  // The entry was a name or a root URL, with no mark of its scope. If that
  // name is a public suffix, the caller must narrow it to Scope::kHostOnly.
  bool whole_site = false;
};

// Reads a name, URL, address or range, after an optional "*.", "." or "=".
// Gives Scope::kWildcard for every wildcard name; the caller turns that into
// kDomain unless the name is a public suffix. The text points into `entry` or
// `scratch`. An error's message is a fixed phrase, fit for counting by.
URLSIEVE_INTERNAL absl::StatusOr<ParsedEntry> ParseEntry(std::string_view entry,
                                                         std::string& scratch);

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_RULE_H_
