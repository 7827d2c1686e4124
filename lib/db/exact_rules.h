// Finds rules in the blocks. They are in order of placement hash and then of
// text, so a lookup reads one block, or about log n if n texts share a hash.
#ifndef URLSIEVE_DB_EXACT_RULES_H_
#define URLSIEVE_DB_EXACT_RULES_H_

#include <cstdint>
#include <generator>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "db/block_cache.h"
#include "db/catalog.h"
#include "db/header.h"
#include "db/storage.h"

namespace urlsieve::db {

// Of a rule's key, so that its spellings in any case share a block. Tests clear
// `mask` to make every hash collide.
inline uint32_t PlacementHash(std::string_view key, uint32_t mask) {
  return Checksum(key) & mask;
}

struct Lookup {
  Lookup(std::string_view key_in, std::string_view text_in)
      : key(key_in), text(text_in) {}

  std::string_view key;
  std::string_view text;  // The spelling of `key` to look for.
  uint32_t hash = 0;      // For Find() to use.

  // The answer: the records that have this text, or an error.
  struct Found {
    const RuleAttributes* attributes;
    std::string extra;
  };
  absl::InlinedVector<Found, 1> found;
  absl::Status status;
};

class ExactRules {
 public:
  // Buffers that one thread reuses from call to call.
  struct Scratch {
    // A binary search among the blocks from `low` to before `high`.
    struct Search {
      uint32_t low;
      uint32_t high;
      Lookup* lookup;
      uint32_t read = 0;
      uint32_t middle() const { return low + (high - low) / 2; }
    };
    std::vector<Search> searches;
    std::vector<BlockRead> reads;  // Those that the cache answers come last.
  };

  // `catalog` and `storage` must outlive this.
  ExactRules(const Header& header, const Catalog& catalog,
             const Storage& storage)
      : header_(header), catalog_(catalog), storage_(storage) {}

  absl::Status LoadIndex(std::string_view index);

  // Answers all of `lookups`, asking the storage for their blocks together.
  // Unless it `may_wait`, one that needs a disk or a server gets kCancelled.
  void Find(std::span<Lookup> lookups, bool may_wait, Scratch& scratch,
            Accesses& accesses) const;

  absl::Status Verify() const;
  // In the order of the file. Each lasts until the next. An error ends them
  // early, and is left in `status`.
  std::generator<const Record&> Records(absl::Status& status) const;

  size_t block_count() const { return index_.size() - 1; }
  size_t memory_bytes() const;

 private:
  struct IndexEntry {
    uint32_t first_hash;
    uint32_t low_offset;
  };

  uint64_t OffsetOf(size_t block) const;
  void StartSearches(std::span<Lookup> lookups,
                     std::vector<Scratch::Search>& searches) const;
  void ReadMiddles(bool may_wait, Scratch& scratch, Accesses& accesses) const;
  void Advance(Scratch::Search& search, const BlockRead& read) const;
  void Read(std::span<BlockRead> reads, Accesses& accesses) const;
  std::generator<std::string_view> Blocks(absl::Status& status) const;

  const Header& header_;
  const Catalog& catalog_;
  const Storage& storage_;
  std::vector<IndexEntry>
      index_;  // And then one for the end of the last block.
  std::vector<uint32_t> carries_;  // The first block past each 4 GiB.
  // For each equal part of the hash space, its first block; and then the end.
  std::vector<uint32_t> directory_;
  mutable BlockCache cache_;
};

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_EXACT_RULES_H_
