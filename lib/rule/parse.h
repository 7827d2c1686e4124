// How a feed's entry becomes a rule.
#ifndef URLSIEVE_RULE_PARSE_H_
#define URLSIEVE_RULE_PARSE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "base/internal.h"
#include "rule/rule.h"

namespace urlsieve::rule {

// Why an entry covers less than it seems to.
enum class Narrowing : uint8_t {
  kNone,
  kRootPage,      // A root URL with "#!" names one file on a shared site.
  kPublicSuffix,  // Other people's sites lie under it.
};

struct Parsed {
  Rule rule;
  Narrowing narrowing = Narrowing::kNone;
};

// Is given a canonical name.
using IsPublicSuffix = absl::FunctionRef<bool(std::string_view)>;

// Reads a name, URL, address, range or pattern, after an optional "*.", "." or
// "="; or a "/regular expression/". A "*" is a wildcard unless the entry has a
// scheme, and then only a closing "/*" is. The rule's text points into `entry`
// or `scratch`. An error's message is a fixed phrase, fit for counting by.
URLSIEVE_INTERNAL absl::StatusOr<Parsed> Parse(std::string_view entry,
                                               IsPublicSuffix is_public_suffix,
                                               std::string& scratch);

}  // namespace urlsieve::rule

#endif  // URLSIEVE_RULE_PARSE_H_
