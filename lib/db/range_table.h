#ifndef URLSIEVE_DB_RANGE_TABLE_H_
#define URLSIEVE_DB_RANGE_TABLE_H_

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "db/block_writer.h"
#include "db/catalog.h"
#include "rule/listing.h"
#include "url/address.h"

namespace urlsieve::db {

// The address ranges of a database, which are held in memory.
class RangeTable {
 public:
  static std::string Serialize(std::span<const NewRecord> records);
  // `catalog` must outlive the table.
  static absl::StatusOr<RangeTable> Parse(std::string_view bytes,
                                          const Catalog& catalog);

  bool empty() const { return entries_.empty(); }
  size_t memory_bytes() const;

  // `visit` takes a listing with no feed, and the attributes that name them.
  template <typename Visit>
  void ForEach(const Visit& visit) const {
    for (const Entry& entry : entries_)
      visit(ListingAt(entry), *entry.attributes);
  }

  template <typename Visit>
  void ForEachContaining(const url::AddressRange& address,
                         const Visit& visit) const {
    // Ranges nest or are apart, so any that holds the address also holds the
    // last one that starts at or before it.
    const auto after = std::partition_point(
        entries_.begin(), entries_.end(),
        [&](const Entry& entry) { return !(address < entry.range); });
    for (int32_t i = after - entries_.begin() - 1; i >= 0;
         i = entries_[i].parent) {
      const Entry& entry = entries_[i];
      if (entry.range.Contains(address))
        visit(ListingAt(entry), *entry.attributes);
    }
  }

 private:
  struct Entry {
    url::AddressRange range;
    const RuleAttributes* attributes = nullptr;
    int32_t parent = -1;  // The nearest earlier entry that contains this one.
    uint32_t extra = 0;   // Where it is in `extras_`, if there is one.
  };

  rule::ListingView ListingAt(const Entry& entry) const;

  std::vector<Entry> entries_;
  std::string extras_;
};

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_RANGE_TABLE_H_
