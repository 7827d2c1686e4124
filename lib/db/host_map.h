// Which keys of a URL are worth asking the filter about.
//
// A URL has a key for each parent domain, path prefix and query prefix, but a
// rule is rarely longer than a site's name. So lookups start from the last two
// labels and go further only where this map has a mark. Marks are bits in a
// one-word Bloom filter: a false one costs time, and a true one is never lost.
#ifndef URLSIEVE_DB_HOST_MAP_H_
#define URLSIEVE_DB_HOST_MAP_H_

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/bytes.h"

namespace urlsieve::db {

// A name, as a hash of it and of the parents that lead to it.
class HostHash {
 public:
  HostHash() = default;

  // `name` is this name with one more label, or the name to start from.
  HostHash Then(std::string_view name) const {
    const size_t size = name.size();
    if (size < 4) [[unlikely]] {
      uint64_t bytes = size;
      for (const uint8_t byte : name) bytes = bytes << 8 | byte;
      return Mix(bytes, 0);
    }
    // The first 16 bytes, read with no branch and not past the end.
    const auto word = [&](size_t at) -> uint64_t {
      return LoadFixed<uint32_t>(name.data() + std::min(at, size - 4));
    };
    return Mix(word(0) | word(4) << 32, (word(8) | word(12) << 32) + size);
  }

  // Some rule is on a subdomain of this name.
  uint64_t subdomains_mark() const { return value_; }
  // Some rule on this name has a path or a query.
  uint64_t paths_mark() const {
    return (value_ & ~kBitChoices) | (value_ >> 18 & kBitChoices);
  }
  // Some key on this name has this size.
  uint64_t size_mark(size_t key_size) const { return Mix(key_size, 1).value_; }

 private:
  // A mark's top bits choose its word, and these its three bits in the word.
  // The first two marks share a word, so one load answers for both.
  static constexpr uint64_t kBitChoices = (1 << 18) - 1;

  explicit HostHash(uint64_t value) : value_(value) {}

  HostHash Mix(uint64_t a, uint64_t b) const {
    const __uint128_t product =
        static_cast<__uint128_t>(a ^ 0x9E3779B97F4A7C15) *
        (b ^ value_ ^ 0xD1B54A32D192ED03);
    return HostHash(static_cast<uint64_t>(product >> 64 ^ product) *
                    0xAEF17502108EF2D9);
  }

  uint64_t value_ = 0;
};

// Where the parent with one more label than `host.substr(start)` starts.
inline size_t PreviousLabel(std::string_view host, size_t start) {
  return start < 2 ? 0 : host.rfind('.', start - 2) + 1;
}

// Appends the marks that lead a lookup to `host`, and returns its hash.
HostHash MarkWayTo(std::string_view host, std::vector<uint64_t>& marks);

class HostMap {
 public:
  // `marks` may repeat.
  HostMap(std::span<const uint64_t> marks, size_t bits_per_mark);
  // `words` is not empty.
  explicit HostMap(std::vector<uint64_t> words) : words_(std::move(words)) {}

  static uint64_t BitsOf(uint64_t mark) {
    return uint64_t{1} << (mark & 63) | uint64_t{1} << (mark >> 6 & 63) |
           uint64_t{1} << (mark >> 12 & 63);
  }
  static bool Has(uint64_t word, uint64_t mark) {
    return (BitsOf(mark) & ~word) == 0;
  }

  uint64_t WordOf(uint64_t mark) const { return words_[IndexOf(mark)]; }
  bool Has(uint64_t mark) const { return Has(WordOf(mark), mark); }

  std::span<const uint64_t> words() const { return words_; }

 private:
  size_t IndexOf(uint64_t mark) const {
    return (mark >> 32) * words_.size() >> 32;
  }

  std::vector<uint64_t> words_;
};

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_HOST_MAP_H_
