// Holds the rules of a compile, and puts them in the order of the blocks.
#ifndef URLSIEVE_DB_RULE_SORTER_H_
#define URLSIEVE_DB_RULE_SORTER_H_

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "db/rule.h"

namespace urlsieve::db {

// One feed's listing of one rule. Its text follows it in memory.
struct Listing {
  std::string_view text() const {
    return {reinterpret_cast<const char*>(this + 1), last + size_t{1}};
  }

  uint32_t hash;
  uint32_t feed;
  uint16_t last;  // The index of the text's last byte.
  RuleKind kind;
  Scope scope;
};

// Listings are dealt into parts by their hash as they come. A part then fits
// the processor's cache while it is sorted and written.
class RuleSorter {
 public:
  void Add(uint32_t hash, const Rule& rule, RuleKind kind, uint32_t feed);

  // Visits the parts in order, each sorted by hash, text, kind, scope and feed.
  // The listings last as long as the sorter.
  void ForEachPart(
      const std::function<void(std::span<const Listing* const>)>& visit) const;

 private:
  static constexpr int kPartBits = 8;

  // The size of a huge page, which takes one fault where small ones take 512.
  struct alignas(2 << 20) Slab {
    char bytes[2 << 20];
  };

  // Memory of which the start is in use.
  struct Chunk {
    char* data = nullptr;
    size_t used = 0;
    size_t size = 0;
  };

  Chunk NewChunk(size_t size);

  std::array<std::vector<Chunk>, 1 << kPartBits> parts_;
  std::vector<std::unique_ptr<Slab>> slabs_;
  Chunk slab_;  // The last one.
};

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_RULE_SORTER_H_
