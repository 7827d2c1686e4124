#include "db/rule_sorter.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <numeric>
#include <tuple>
#include <utility>

namespace urlsieve::db {
namespace {

static_assert(kMaxRuleBytes - 1 <= UINT16_MAX);

constexpr size_t kFirstChunkBytes = 256;
constexpr size_t kLargestChunkBytes = 16 << 10;

size_t BytesFor(size_t text_size) {
  return (sizeof(Listing) + text_size + alignof(Listing) - 1) &
         -alignof(Listing);
}

bool Precedes(const Listing* a, const Listing* b) {
  if (a->hash != b->hash) return a->hash < b->hash;
  return std::tuple(a->text(), a->kind, a->scope, a->feed) <
         std::tuple(b->text(), b->kind, b->scope, b->feed);
}

}  // namespace

RuleSorter::Chunk RuleSorter::NewChunk(size_t size) {
  if (slab_.size - slab_.used < size) {
    slab_ = {slabs_.emplace_back(std::make_unique_for_overwrite<Slab>())->bytes,
             0, sizeof(Slab)};
    // A small list touches only a little of its one slab.
    if (slabs_.size() > 1) madvise(slab_.data, slab_.size, MADV_HUGEPAGE);
  }
  return {slab_.data + std::exchange(slab_.used, slab_.used + size), 0, size};
}

void RuleSorter::Add(uint32_t hash, const Rule& rule, RuleKind kind,
                     uint32_t feed) {
  std::vector<Chunk>& part = parts_[hash >> (32 - kPartBits)];
  const size_t size = BytesFor(rule.text.size());
  if (part.empty() || part.back().size - part.back().used < size) {
    const size_t usual = part.empty() ? kFirstChunkBytes : 2 * part.back().size;
    part.push_back(
        NewChunk(std::max(size, std::min(usual, kLargestChunkBytes))));
  }
  Chunk& chunk = part.back();
  char* const place = chunk.data + std::exchange(chunk.used, chunk.used + size);
  __builtin_prefetch(place + size, /*rw=*/1);
  new (place) Listing{hash, feed, static_cast<uint16_t>(rule.text.size() - 1),
                      kind, rule.scope};
  std::memcpy(place + sizeof(Listing), rule.text.data(), rule.text.size());
}

void RuleSorter::ForEachPart(
    const std::function<void(std::span<const Listing* const>)>& visit) const {
  std::vector<const Listing*> listings;
  std::vector<const Listing*> sorted;
  std::vector<uint32_t> ends;
  for (const std::vector<Chunk>& part : parts_) {
    listings.clear();
    for (const Chunk& chunk : part) {
      for (size_t at = 0; at < chunk.used;
           at += BytesFor(listings.back()->text().size())) {
        listings.push_back(
            std::launder(reinterpret_cast<const Listing*>(chunk.data + at)));
      }
    }
    // A counting sort by the next bits of the hash leaves bins of one or two.
    const uint64_t bins = 2 * listings.size();
    const auto bin = [bins](const Listing* listing) {
      return (listing->hash << kPartBits) * bins >> 32;
    };
    ends.assign(bins + 1, 0);
    for (const Listing* listing : listings) ++ends[bin(listing) + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    sorted.resize(listings.size());
    for (const Listing* listing : listings) {
      sorted[ends[bin(listing)]++] = listing;
    }
    for (size_t start = 0, end = 0; start < sorted.size(); start = end) {
      end = ends[bin(sorted[start])];
      if (end - start > 1) {
        std::sort(&sorted[start], sorted.data() + end, Precedes);
      }
    }
    visit(sorted);
  }
}

}  // namespace urlsieve::db
