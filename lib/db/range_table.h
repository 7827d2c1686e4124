#ifndef URLSIEVE_DB_RANGE_TABLE_H_
#define URLSIEVE_DB_RANGE_TABLE_H_

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "url/address.h"

namespace urlsieve::db {

// The address ranges of a database, which are held in memory.
class RangeTable {
 public:
  struct Entry {
    url::AddressRange range;
    uint32_t tag = 0;
    int32_t parent = -1;  // The nearest earlier entry that contains this one.
  };

  static std::string Serialize(std::vector<Entry> entries);
  static absl::StatusOr<RangeTable> Parse(std::string_view bytes,
                                          size_t tag_count);

  const std::vector<Entry>& entries() const { return entries_; }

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
      if (entries_[i].range.Contains(address)) visit(entries_[i]);
    }
  }

 private:
  std::vector<Entry> entries_;
};

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_RANGE_TABLE_H_
