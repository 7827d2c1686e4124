#include "db/rule_sorter.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <numeric>
#include <tuple>

namespace urlsieve::db {
namespace {

static_assert(kMaxRuleBytes - 1 <= UINT16_MAX);

constexpr size_t kFirstChunkWords = 64;
constexpr size_t kLargestChunkWords = 4096;

size_t WordsFor(size_t text_size) {
  return (sizeof(Listing) + text_size + 3) / 4;
}

bool Precedes(const Listing* a, const Listing* b) {
  if (a->hash != b->hash) return a->hash < b->hash;
  return std::tuple(a->text(), a->kind, a->scope, a->feed) <
         std::tuple(b->text(), b->kind, b->scope, b->feed);
}

}  // namespace

void RuleSorter::Add(uint32_t hash, const Rule& rule, RuleKind kind,
                     uint32_t feed) {
  std::vector<Chunk>& part = parts_[hash >> (32 - kPartBits)];
  const size_t words = WordsFor(rule.text.size());
  if (part.empty() || part.back().capacity() - part.back().size() < words) {
    const size_t usual =
        part.empty() ? kFirstChunkWords : 2 * part.back().capacity();
    part.emplace_back().reserve(
        std::max(words, std::min(usual, kLargestChunkWords)));
  }
  Chunk& chunk = part.back();
  chunk.resize(chunk.size() + words);
  uint32_t* const place = &chunk[chunk.size() - words];
  new (place) Listing{hash, feed, static_cast<uint16_t>(rule.text.size() - 1),
                      kind, rule.scope};
  std::memcpy(place + WordsFor(0), rule.text.data(), rule.text.size());
}

void RuleSorter::ForEachPart(
    const std::function<void(std::span<const Listing* const>)>& visit) const {
  std::vector<const Listing*> listings;
  std::vector<const Listing*> sorted;
  std::vector<uint32_t> ends;
  for (const std::vector<Chunk>& part : parts_) {
    listings.clear();
    for (const Chunk& chunk : part) {
      for (size_t at = 0; at < chunk.size();
           at += WordsFor(listings.back()->text().size())) {
        listings.push_back(
            std::launder(reinterpret_cast<const Listing*>(&chunk[at])));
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
