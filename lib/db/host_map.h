// Which keys of a URL are worth asking the filter about.
//
// A URL has a key for each parent domain, path prefix and query prefix, but a
// rule is rarely longer than a site's name. So lookups start from the last two
// labels and go further only where this map has a mark. Marks are bits in a
// one-word Bloom filter: a false one costs time, and a true one is never lost.
#ifndef URLSIEVE_DB_HOST_MAP_H_
#define URLSIEVE_DB_HOST_MAP_H_

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "base/bytes.h"

namespace urlsieve::db {

// For each count of bits, random words that have that many set.
inline constexpr auto kBitPatterns = [] {
  std::array<std::array<uint64_t, 256>, 6> patterns{};
  for (int count = 0; count < 6; ++count) {
    uint64_t state = count;
    for (uint64_t& pattern : patterns[count]) {
      while (std::popcount(pattern) < count) {
        state = state * 6364136223846793005 + 1442695040888963407;
        pattern |= uint64_t{1} << (state >> 58);
      }
    }
  }
  return patterns;
}();

// `count` bits in one word of a HostMap.
struct Mark {
  uint64_t bits() const {
    return std::rotl(kBitPatterns[count][pattern], rotation & 63);
  }
  bool IsIn(uint64_t word) const { return (bits() & ~word) == 0; }

  uint32_t place;
  uint8_t pattern;
  uint8_t rotation;
  uint8_t count;
};

// A name, as a hash of it and of the parents that lead to it.
class HostHash {
 public:
  // HostHash() is the hash of no name.
  HostHash() = default;

  // `name` is this name with one more label, or the name to start from.
  HostHash Then(std::string_view name) const {
    const size_t size = name.size();
    if (size < 4) [[unlikely]] {
      uint64_t bytes = size;
      for (const uint8_t byte : name) bytes = bytes << 8 | byte;
      return Mix(bytes, 0);
    }
    // All of a short name and samples of a long one, read with no branch.
    const auto word = [&](size_t at) -> uint64_t {
      return LoadFixed<uint32_t>(name.data() + at);
    };
    const size_t step = size / 8 * 4;
    return Mix(word(0) << 32 | word(step),
               (word(size - 4) << 32 | word(size - 4 - step)) + size);
  }

  // The first two share a word. The dearer a false mark, the more bits it has.

  // Some rule is on a subdomain of this name.
  Mark subdomains_mark() const { return MarkOf(2); }
  // Some rule on this name has a path or a query.
  Mark paths_mark() const { return MarkOf(5); }
  // Some key on this name has this size.
  Mark size_mark(size_t key_size) const { return Mix(key_size, 1).MarkOf(3); }
  // Some rule on this name has a query after a path of this size.
  Mark query_mark(size_t path_size) const {
    return Mix(path_size, 2).MarkOf(3);
  }
  // Some pattern on this name has an anchor that goes on past the name.
  Mark anchors_mark() const { return Mix(0, 3).MarkOf(3); }
  // One such anchor has this size.
  Mark anchor_mark(size_t key_size) const { return Mix(key_size, 4).MarkOf(5); }

 private:
  explicit HostHash(uint64_t value) : value_(value) {}

  HostHash Mix(uint64_t a, uint64_t b) const {
    const __uint128_t product =
        static_cast<__uint128_t>(a ^ 0x9E3779B97F4A7C15) *
        (b ^ value_ ^ 0xD1B54A32D192ED03);
    return HostHash(static_cast<uint64_t>(product >> 64 ^ product));
  }

  Mark MarkOf(uint8_t count) const {
    return {static_cast<uint32_t>(value_ >> 32), static_cast<uint8_t>(value_),
            static_cast<uint8_t>(value_ >> 8), count};
  }

  uint64_t value_;
};

// Where the last label of `name` starts.
inline size_t LastLabel(std::string_view name) {
  const auto* dot =
      static_cast<const char*>(memrchr(name.data(), '.', name.size()));
  return dot == nullptr ? 0 : dot + 1 - name.data();
}

// Where the parent with one more label than `host.substr(start)` starts.
inline size_t PreviousLabel(std::string_view host, size_t start) {
  return start == 0 ? 0 : LastLabel(host.substr(0, start - 1));
}

// Appends the marks that lead a lookup to `host`, and returns its hash.
HostHash MarkWayTo(std::string_view host, std::vector<Mark>& marks);

// A set of hosts' last labels, by a hash of their last four bytes.
class LabelSet {
 public:
  void Add(std::string_view label) { bits_.set(IndexOf(label, label.size())); }

  // Asks about the last `size` bytes of `host`.
  bool MayContain(std::string_view host, size_t size) const {
    return bits_[IndexOf(host, size)];
  }

 private:
  static constexpr int kIndexBits = 14;

  static size_t IndexOf(std::string_view host, size_t size) {
    uint32_t last = 0;
    if (host.size() >= 4) [[likely]] {
      last = LoadFixed<uint32_t>(host.data() + host.size() - 4);
    } else {
      for (const uint8_t byte : host) last = last >> 8 | uint32_t{byte} << 24;
    }
    const uint32_t label =
        uint64_t{last} >> 8 * (4 - std::min<size_t>(size, 4));
    return label * 0x9E3779B1 >> (32 - kIndexBits);
  }

  std::bitset<1 << kIndexBits> bits_;
};

class HostMap {
 public:
  // `marks` may repeat.
  HostMap(std::span<const Mark> marks, size_t bits_per_mark);
  // `words` is not empty.
  explicit HostMap(std::vector<uint64_t> words) : words_(std::move(words)) {}

  const uint64_t& WordOf(Mark mark) const { return words_[IndexOf(mark)]; }
  bool Has(Mark mark) const { return mark.IsIn(WordOf(mark)); }

  std::span<const uint64_t> words() const { return words_; }

 private:
  size_t IndexOf(Mark mark) const {
    return uint64_t{mark.place} * words_.size() >> 32;
  }

  std::vector<uint64_t> words_;
};

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_HOST_MAP_H_
