// Which keys of a URL are worth asking the filter about.
//
// A URL has a key for each parent domain, path prefix and query prefix, but a
// rule is rarely longer than a site's name. So lookups start from the last two
// labels and go further only where this map has a mark. Marks are bits in a
// one-word Bloom filter: a false one costs time, and a true one is never lost.
//
// A detailed map also marks each key, and the first segments of paths. One
// word then clears most URLs, with no question to the filter.
#ifndef URLSIEVE_DB_HOST_MAP_H_
#define URLSIEVE_DB_HOST_MAP_H_

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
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
  HostHash Then(std::string_view name) const { return Sample(name, 0); }

  // The first four share a word, and HostMap::Look() reads them. The dearer a
  // false mark, the more bits it has.

  // Some rule is on a subdomain of this name.
  Mark subdomains_mark() const { return MarkOf(2); }
  // Some rule on this name has a path or a query.
  Mark paths_mark() const { return MarkOf(5); }
  // Detailed maps: more bits for subdomains_mark().
  Mark second_subdomains_mark() const { return MarkOf(3); }
  // Detailed maps: this name is a key.
  Mark key_mark() const { return MarkOf(4); }
  // Detailed maps: some path on this name starts with this segment, in any
  // case.
  Mark segment_mark(std::string_view segment) const {
    return Sample(segment, kAnyCase).Mix(0, 5).MarkOf(5);
  }
  // Detailed maps: some key on this name has this path and this query, or none
  // if that is empty, in any case.
  Mark tail_mark(std::string_view path, std::string_view query) const {
    return Sample(path, kAnyCase).Sample(query, kAnyCase).MarkOf(5);
  }
  // Some key on this name has this size.
  Mark size_mark(size_t key_size) const { return Mix(key_size, 1).MarkOf(3); }
  // Some rule on this name has a query after a path of this size.
  Mark query_mark(size_t path_size) const {
    return Mix(path_size, 2).MarkOf(3);
  }
  // Some pattern on this name has an anchor that goes on past the name.
  Mark anchors_mark() const { return Mix(0, 3).MarkOf(3); }
  // Detailed maps: more bits for it, since a false one costs all of a site's
  // URLs the fast path.
  Mark second_anchors_mark() const { return Mix(0, 6).MarkOf(5); }
  // One such anchor has this size.
  Mark anchor_mark(size_t key_size) const { return Mix(key_size, 4).MarkOf(5); }

 private:
  static constexpr uint64_t kAnyCase = 0x2020202020202020;

  explicit HostHash(uint64_t value) : value_(value) {}

  // Hashes `text` as if each byte had the bits that `set` has in each of its.
  HostHash Sample(std::string_view text, uint64_t set) const {
    const size_t size = text.size();
    if (size < 4) [[unlikely]] {
      uint64_t bytes = size;
      for (const uint8_t byte : text) bytes = bytes << 8 | byte | (set & 0xFF);
      return Mix(bytes, 0);
    }
    // All of a short text and samples of a long one, read with no branch.
    const auto word = [&](size_t at) -> uint64_t {
      return LoadFixed<uint32_t>(text.data() + at);
    };
    const size_t step = size / 8 * 4;
    return Mix(word(0) << 32 | word(step) | set,
               (word(size - 4) << 32 | word(size - 4 - step) | set) + size);
  }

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
  // Labels are short, so this beats a call.
  size_t start = name.size();
  for (; start >= 8; start -= 8) {
    const uint64_t dots =
        BytesEqualTo('.', LoadFixed<uint64_t>(&name[start - 8]));
    if (dots != 0) return start - std::countl_zero(dots) / 8;
  }
  while (start > 0 && name[start - 1] != '.') --start;
  return start;
}

// Where the parent with one more label than `host.substr(start)` starts.
inline size_t PreviousLabel(std::string_view host, size_t start) {
  return start == 0 ? 0 : LastLabel(host.substr(0, start - 1));
}

// Takes a canonical path, with no query.
inline std::string_view FirstSegment(std::string_view path) {
  return path.empty() ? path : path.substr(1, path.find('/', 1) - 1);
}

enum class Detail : uint8_t { kPlain, kDetailed };

// Appends the marks that lead a lookup to `host`, and returns its hash.
HostHash MarkWayTo(std::string_view host, Detail detail,
                   std::vector<Mark>& marks);

// A set of hosts' last labels, by a hash of their last bytes.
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
    // What is left of the label, or of a long one's end.
    const uint32_t label = uint64_t{last} << (8 * size & 63) >> 32;
    return label * 0x9E3779B1 >> (32 - kIndexBits);
  }

  std::bitset<1 << kIndexBits> bits_;
};

// What a map says of a name. Each may be a false yes.
struct NameMarks {
  bool is_key;
  bool has_paths;
  bool has_subdomains;
};

class HostMap {
 public:
  // `marks` may repeat.
  HostMap(std::span<const Mark> marks, Detail detail, size_t bits_per_mark);
  // `words` has one or more, of eight bytes each.
  HostMap(std::string words, Detail detail);

  bool is_detailed() const { return name_bits_ == kDetailedBits.data(); }

  uint64_t WordOf(HostHash name) const { return WordAt(name.paths_mark()); }
  void Prefetch(HostHash name) const {
    __builtin_prefetch(&words_[OffsetOf(name.paths_mark())]);
  }
  bool Has(Mark mark) const { return mark.IsIn(WordAt(mark)); }

  // `more` is the name's word in a detailed map, whose marks are to count too.
  NameMarks Look(HostHash name, uint64_t more = 0) const {
    const Mark mark = name.paths_mark();
    const uint64_t unset = ~std::rotr(WordOf(name) | more, mark.rotation & 63);
    const NameBits& bits = name_bits_[mark.pattern];
    return {(bits.key & unset) == 0, (bits.paths & unset) == 0,
            (bits.subdomains & unset) == 0};
  }

  bool MayHaveAnchors(HostHash name) const {
    return Has(name.anchors_mark()) &&
           (!is_detailed() || Has(name.second_anchors_mark()));
  }
  bool MayHaveSegment(HostHash name, std::string_view segment) const {
    return !is_detailed() || Has(name.segment_mark(segment));
  }
  bool MayHaveTail(HostHash name, std::string_view path,
                   std::string_view query) const {
    return !is_detailed() || Has(name.tail_mark(path, query));
  }

  const std::string& words() const { return words_; }

 private:
  // The marks that share a word, by their pattern and before their rotation.
  struct NameBits {
    uint64_t key;
    uint64_t paths;
    uint64_t subdomains;
  };
  using NameBitsTable = std::array<NameBits, 256>;
  static constexpr NameBitsTable MakeNameBits(Detail detail);
  static const NameBitsTable kPlainBits;
  static const NameBitsTable kDetailedBits;

  size_t OffsetOf(Mark mark) const {
    return (mark.place * size_ >> 32) * sizeof(uint64_t);
  }
  uint64_t WordAt(Mark mark) const {
    return LoadFixed<uint64_t>(&words_[OffsetOf(mark)]);
  }

  std::string words_;
  uint64_t size_ = words_.size() / sizeof(uint64_t);
  const NameBits* name_bits_;
};

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_HOST_MAP_H_
