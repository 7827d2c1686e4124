#ifndef URLSIEVE_DB_RANGE_TABLE_H_
#define URLSIEVE_DB_RANGE_TABLE_H_

#include <cstdint>
#include <span>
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
  size_t size() const { return entries_.size(); }
  size_t memory_bytes() const;

  // A listing with no feed, and the attributes that name them.
  rule::ListingView ListingAt(size_t index) const;
  const RuleAttributes& AttributesAt(size_t index) const {
    return attributes_[entries_[index].attributes];
  }

  // `visit` takes those two.
  template <typename Visit>
  void ForEachContaining(const url::AddressRange& address,
                         const Visit& visit) const {
    // Ranges nest or are apart, so any that holds the address also holds the
    // last one that starts at or before it.
    for (int32_t i = LastUpTo(address); i >= 0; i = entries_[i].parent) {
      if (entries_[i].range().Contains(address))
        visit(ListingAt(i), AttributesAt(i));
    }
  }

 private:
  // Half the size that it would have with an AddressRange in it.
  struct Entry {
    url::AddressRange range() const { return {is_v6, bits, length}; }

    absl::uint128 bits;
    uint8_t length;
    bool is_v6;
    uint32_t attributes;
    int32_t parent;  // The nearest earlier entry that contains this one, or -1.
    uint32_t extra;  // Where it is in `extras_`, if there is one.
  };

  // Equal parts of IPv4's space, and a last one for IPv6.
  size_t PartOf(const url::AddressRange& range) const;
  int32_t LastUpTo(const url::AddressRange& address) const;

  std::vector<Entry> entries_;
  std::vector<int32_t>
      directory_;  // The first entry of each part, and the end.
  std::span<const RuleAttributes> attributes_;
  std::string extras_;
};

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_RANGE_TABLE_H_
