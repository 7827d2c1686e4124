#ifndef URLSIEVE_DB_PATTERN_TABLE_H_
#define URLSIEVE_DB_PATTERN_TABLE_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "db/block_writer.h"
#include "db/catalog.h"
#include "rule/pattern_set.h"

namespace urlsieve::db {

// The patterns of one side that name no site. They have no key to be found by,
// so they are held in memory.
class PatternTable {
 public:
  struct Entry {
    rule::ListingView listing;  // With no feed.
    const RuleAttributes* attributes;
  };

  // The section holds both sides.
  static std::string Serialize(std::span<const NewRecord> records);
  // `bytes` and `catalog` must outlive the table. Fails past a limit too.
  static absl::StatusOr<PatternTable> Parse(std::string_view bytes,
                                            const Catalog& catalog, Side side);

  // Its hits are indexes into entries().
  const rule::PatternSet& set() const { return set_; }
  std::span<const Entry> entries() const { return entries_; }

  size_t memory_bytes() const {
    return entries().size_bytes() + set_.memory_bytes();
  }

 private:
  std::vector<Entry> entries_;
  rule::PatternSet set_;
};

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_PATTERN_TABLE_H_
