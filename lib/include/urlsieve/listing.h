// What feeds say about rules.
#ifndef URLSIEVE_LISTING_H_
#define URLSIEVE_LISTING_H_

#include <cstdint>
#include <string>

namespace urlsieve {

// What a feed's rule does to the URLs that it covers.
enum class RuleKind : uint8_t {
  kBlock,
  kAllow,          // Overrides rules that are no more specific, in every feed.
  kException,      // The same, in its own feed only.
  kLog,            // Flags them.
  kProtect,        // Overrides every rule, in every feed.
  kWideException,  // The same in its own feed only, as Adblock's "@@" does.
};

// What a feed tells of a rule. Each is empty or zero if it does not.
struct Details {
  std::string threat = {};
  std::string reference = {};
  int64_t first_seen = 0;  // Seconds since 1970, UTC.
  int64_t expires = 0;     // From this second on, the listing does not count.

  bool operator==(const Details&) const = default;
};

// One feed's statement about one rule.
struct Listing {
  std::string rule;
  std::string feed;
  RuleKind action = RuleKind::kBlock;
  // It does not stand: an allow rule overrides it, or it is held back.
  bool overridden = false;
  Details details = {};

  bool operator==(const Listing&) const = default;
};

}  // namespace urlsieve

#endif  // URLSIEVE_LISTING_H_
