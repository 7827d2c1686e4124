// Sets of bytes, in a form that vector instructions can test.
#ifndef URLSIEVE_EXTRACT_BYTE_SETS_H_
#define URLSIEVE_EXTRACT_BYTE_SETS_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/internal.h"

namespace urlsieve::extract {

// Eight sets of bytes, a bit each: a byte is in the sets whose bits are on in
// both low[byte % 16] and high[byte / 16]. A set thus also holds each byte
// that joins the halves of two of its members.
struct ByteSets {
  // Sixteen entries, repeated to fill the widest vector.
  using Table = std::array<uint8_t, 64>;
  alignas(64) Table low = {};
  alignas(64) Table high = {};

  constexpr void Add(uint8_t byte, int set) {
    for (size_t copy = 0; copy < low.size(); copy += 16) {
      low[copy + byte % 16] |= 1 << set;
      high[copy + byte / 16] |= 1 << set;
    }
  }

  constexpr bool Holds(uint8_t byte) const {
    return (low[byte % 16] & high[byte / 16]) != 0;
  }
};

// The ASCII bytes that pass a test, and no others: each value of the high half
// has a set to itself.
constexpr ByteSets AsciiSet(bool (*test)(char byte)) {
  ByteSets sets;
  for (uint8_t byte = 0; byte < 0x80; ++byte) {
    if (test(static_cast<char>(byte))) sets.Add(byte, byte / 16);
  }
  return sets;
}

constexpr bool IsOneOf(char byte, std::string_view choices) {
  return choices.contains(byte);
}

constexpr bool IsAlphanumeric(char byte) {
  return (byte >= '0' && byte <= '9') ||
         ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

// A bit for each of the 64 bytes from `from` on that is in any set.
URLSIEVE_INTERNAL uint64_t MemberBits(const ByteSets& sets,
                                      std::string_view text, size_t from);

// Finds the bytes of a text that are in any set, or else those that are in
// none.
template <bool kMembers>
class ByteFinder {
 public:
  ByteFinder(const ByteSets& sets, std::string_view text)
      : sets_(sets), text_(text) {}

  // The first from `from` on, or the end. `from` must not go back.
  size_t Next(size_t from) {
    for (; from < text_.size(); from = end_) {
      if (from >= end_) {
        bits_ = MemberBits(sets_, text_, from) ^ (kMembers ? 0 : UINT64_MAX);
        end_ = from + 64;
      }
      if (const uint64_t bits = bits_ >> (from + 64 - end_); bits != 0) {
        return std::min(text_.size(), from + std::countr_zero(bits));
      }
    }
    return text_.size();
  }

 private:
  const ByteSets& sets_;
  const std::string_view text_;
  uint64_t bits_ = 0;  // Of the 64 bytes before `end_`.
  size_t end_ = 0;
};

inline size_t FindFirstIn(const ByteSets& sets, std::string_view text,
                          size_t from) {
  return ByteFinder<true>(sets, text).Next(from);
}

inline size_t FindFirstNotIn(const ByteSets& sets, std::string_view text,
                             size_t from) {
  return ByteFinder<false>(sets, text).Next(from);
}

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_BYTE_SETS_H_
