#ifndef URLSIEVE_COMPILE_LISTING_LIST_H_
#define URLSIEVE_COMPILE_LISTING_LIST_H_

#include <array>
#include <compare>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "db/record.h"
#include "rule/listing.h"
#include "urlsieve/database.h"

namespace urlsieve {

// The order of exports and of lists of changes.
std::strong_ordering OrderOf(const rule::Rule& a, const rule::Rule& b);

// A database's listings in memory, sorted by rule, kind and feed's name.
class URLSIEVE_INTERNAL ListingList {
 public:
  using Wanted = std::function<bool(const rule::ListingView&)>;

  // Without `wanted`, takes all.
  static absl::StatusOr<ListingList> Load(const Database& database,
                                          const Wanted& wanted = {});

  // To make one of other listings: Add() each, and then Sort().
  ListingList() = default;
  void Add(const rule::ListingView& listing);
  void Sort(const std::vector<FeedInfo>& feeds);

  size_t size() const { return entries_.size(); }
  // Its text lasts as long as the list.
  rule::ListingView operator[](size_t index) const {
    return ViewOf(entries_[index]);
  }

 private:
  // A third of the size of a view. Most listings need no more.
  struct Entry {
    uint64_t order;  // While sorting: some bytes of the rule, to compare fast.
    const char* text;
    uint32_t size;
    uint32_t feed;
    uint32_t rare;  // One more than its place in `rare_`, or zero.
    db::Terms terms;
  };
  struct Rare {
    url::AddressRange range;
    rule::DetailsView details;
  };

  using Entries = std::span<Entry>;

  std::string_view Keep(std::string_view text);
  void SortFrom(size_t offset, Entries entries,
                const std::vector<FeedInfo>& feeds) const;

  rule::ListingView ViewOf(const Entry& entry) const {
    const db::Terms& terms = entry.terms;
    const Rare& rare = entry.rare == 0 ? kNothingRare : rare_[entry.rare - 1];
    return {{{entry.text, entry.size}, terms.scope, terms.form, rare.range},
            terms.kind,
            terms.important,
            terms.hold,
            entry.feed,
            rare.details};
  }

  static const Rare kNothingRare;

  // By their first byte, so that texts which are read together lie together.
  using Texts = std::array<std::pmr::monotonic_buffer_resource, 128>;
  std::unique_ptr<Texts> texts_ = std::make_unique<Texts>();
  std::vector<Entry> entries_;
  std::deque<Rare> rare_;
};

}  // namespace urlsieve

#endif  // URLSIEVE_COMPILE_LISTING_LIST_H_
