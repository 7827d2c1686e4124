// The syntax of `urlsieve export --format rules`.
//
// After the signature, a line is kRulesSection, or a rule with kRulesException
// before it or not. Fields follow the rule, each after kRulesSeparator.
#ifndef URLSIEVE_FEED_FORMATS_RULES_H_
#define URLSIEVE_FEED_FORMATS_RULES_H_

#include <string_view>

namespace urlsieve::feed {

inline constexpr std::string_view kRulesSignature = "# urlsieve rules";
inline constexpr std::string_view kRulesSection = "[section]";
inline constexpr std::string_view kRulesException = "@@";
inline constexpr char kRulesSeparator = '\t';

inline constexpr std::string_view kRulesLog = "log";
inline constexpr std::string_view kRulesImportant = "important";
inline constexpr std::string_view kRulesHeldBack = "held-back";
inline constexpr std::string_view kRulesWide = "wide";  // Of an exception.

// Each before a value that is percent-escaped once.
inline constexpr std::string_view kRulesThreat = "threat=";
inline constexpr std::string_view kRulesReference = "reference=";

// Each before a time such as 2027-01-04T00:00:00Z.
inline constexpr std::string_view kRulesFirstSeen = "first_seen=";
inline constexpr std::string_view kRulesExpires = "expires=";

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_FORMATS_RULES_H_
