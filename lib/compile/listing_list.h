#ifndef URLSIEVE_COMPILE_LISTING_LIST_H_
#define URLSIEVE_COMPILE_LISTING_LIST_H_

#include <compare>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <memory_resource>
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
class ListingList {
 public:
  using Wanted = std::function<bool(const rule::ListingView&)>;

  // Without `wanted`, takes all.
  static absl::StatusOr<ListingList> Load(const Database& database,
                                          const Wanted& wanted = {});

  size_t size() const { return entries_.size(); }
  // Its text lasts as long as the list.
  rule::ListingView operator[](size_t index) const {
    return ViewOf(entries_[index]);
  }

 private:
  // A third of the size of a view. Most listings need no more.
  struct Entry {
    uint64_t
        order;  // Of the scope and the first bytes, to spare most compares.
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

  ListingList() = default;

  void Add(const rule::ListingView& listing);
  std::string_view Keep(std::string_view text);
  rule::ListingView ViewOf(const Entry& entry) const;

  std::unique_ptr<std::pmr::monotonic_buffer_resource> texts_ =
      std::make_unique<std::pmr::monotonic_buffer_resource>();
  std::vector<Entry> entries_;
  std::deque<Rare> rare_;
};

}  // namespace urlsieve

#endif  // URLSIEVE_COMPILE_LISTING_LIST_H_
