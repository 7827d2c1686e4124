// How listings are stored.
#ifndef URLSIEVE_DB_RECORD_H_
#define URLSIEVE_DB_RECORD_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "rule/listing.h"

namespace urlsieve::db {

// Rules that override are indexed apart, and looked up for listed URLs only.
// Among the threats, a list of popular sites would send most traffic to disk.
enum class Side : uint8_t { kThreat, kAllow };
inline constexpr Side kSides[] = {Side::kThreat, Side::kAllow};

// The small facts of a listing.
struct Terms {
  // Numbers compare as the members do, in order.
  uint16_t Pack() const;
  static std::optional<Terms> Unpack(uint16_t number);

  Side side() const {
    return rule::IsThreat(kind) ? Side::kThreat : Side::kAllow;
  }
  bool operator==(const Terms&) const = default;

  rule::Scope scope = rule::Scope::kDomain;
  rule::Form form = rule::Form::kLiteral;
  RuleKind kind = RuleKind::kBlock;
  bool important = false;
  rule::Hold hold = rule::Hold::kNone;
  bool has_extra = false;
};

// What many records have in common. Few are distinct, so each stores a number.
struct RuleAttributes {
  bool operator==(const RuleAttributes&) const = default;

  template <typename Hasher>
  friend Hasher AbslHashValue(Hasher hasher, const RuleAttributes& value) {
    return Hasher::combine(std::move(hasher), value.terms.Pack(), value.feeds);
  }

  Terms terms;
  std::vector<uint32_t> feeds;  // Ascending.
};

// The listings of one rule that differ in nothing but their feed.
struct Record {
  // What the rule is found by: its text, the anchor of a site's pattern, or the
  // bytes of a range.
  std::string_view text;
  const RuleAttributes* attributes = nullptr;
  std::string_view extra = {};
};

// A record's `extra`: what only some listings have.
struct Extra {
  static std::optional<Extra> Parse(std::string_view bytes);
  // Empty if there is nothing to store.
  std::string Serialize() const;

  // The text of a site's pattern on each side of its anchor.
  std::string_view before_anchor;
  std::string_view after_anchor;
  rule::DetailsView details;
};

// A record's text and extra for `listing`. The text may be in `buffer`.
std::string_view TextToStore(const rule::Rule& rule, std::string& buffer);
Extra ExtraToStore(const rule::ListingView& listing);

// The key of a record's text. It is in the text or in `buffer`.
std::string_view KeyOf(std::string_view text, std::string& buffer);

// Makes a new `listing` the record's, but for its feed. False if the record
// makes no sense. The rule's text is in the record or in `buffer`.
bool ReadListing(const Record& record, std::string& buffer,
                 rule::ListingView& listing);

// A range's bytes, which tell their own size.
void AppendRange(const url::AddressRange& range, std::string& out);
url::AddressRange ReadRange(ByteReader& in);

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_RECORD_H_
