// A listing, and which listings override which.
#ifndef URLSIEVE_RULE_LISTING_H_
#define URLSIEVE_RULE_LISTING_H_

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/internal.h"
#include "rule/rule.h"
#include "urlsieve/listing.h"

namespace urlsieve::rule {

// Why a listing does not stand, though nothing overrides it. The numbers are
// stored in databases.
enum class Hold : uint8_t {
  kNone,
  kMajorSite,
  kPrivateAddress,  // A range still stands for the public addresses in it.
};

// Such as "held back: a major site". Empty for kNone.
URLSIEVE_INTERNAL std::string_view ReasonFor(Hold hold);

// Whether rules of this kind block or flag. The other kinds override them.
inline bool IsThreat(RuleKind kind) {
  return kind == RuleKind::kBlock || kind == RuleKind::kLog;
}

// Details that it does not own.
struct DetailsView {
  static DetailsView Of(const Details& details) {
    return {details.threat, details.reference, details.first_seen,
            details.expires};
  }
  Details Copy() const {
    return {std::string(threat), std::string(reference), first_seen, expires};
  }

  bool empty() const { return *this == DetailsView(); }
  bool HasExpired(int64_t now) const { return expires != 0 && expires <= now; }
  auto operator<=>(const DetailsView&) const = default;

  std::string_view threat;
  std::string_view reference;
  int64_t first_seen = 0;
  int64_t expires = 0;
};

// One feed's statement about one rule. It does not own its text.
struct ListingView {
  // Why it does not stand for a URL on this canonical host, if it does not.
  Hold HoldOn(std::string_view host) const;
  // Whether it stands for no URL at all.
  URLSIEVE_INTERNAL bool IsWhollyHeld() const;

  // Uses the buffers that `copy` has.
  URLSIEVE_INTERNAL void CopyTo(Listing& copy,
                                const std::string& feed_name) const;

  Rule rule;
  RuleKind kind = RuleKind::kBlock;
  // A wide exception overrides an important listing only if it is one too.
  bool important = false;
  Hold hold = Hold::kNone;
  uint32_t feed = 0;  // Its number in the database.
  DetailsView details = {};
};

// How much of a URL a rule spells out. Compares by host, then path, then query.
struct Specificity {
  auto operator<=>(const Specificity&) const = default;

  uint32_t host = 0;   // Bytes of a name, or bits of an address.
  uint32_t path = 0;   // Bytes.
  uint32_t query = 0;  // Bytes, with the '?'.
};

// Wildcards and regular expressions spell out nothing.
Specificity SpecificityOf(const Rule& rule);

// Whether `allow` overrides `threat` on the URLs that both cover. `same_feed`
// says that the feed of `threat` is that of `allow`, or a section of it.
URLSIEVE_INTERNAL bool Overrides(const ListingView& allow,
                                 const ListingView& threat, bool same_feed);

}  // namespace urlsieve::rule

#endif  // URLSIEVE_RULE_LISTING_H_
