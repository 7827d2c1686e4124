// Sets of bytes, in a form that vector instructions can test.
#ifndef URLSIEVE_EXTRACT_BYTE_SETS_H_
#define URLSIEVE_EXTRACT_BYTE_SETS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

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
  return choices.find(byte) != std::string_view::npos;
}

constexpr bool IsAlphanumeric(char byte) {
  return (byte >= '0' && byte <= '9') ||
         ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

// The first byte from `from` on that is, or is not, in any set; or the end.
size_t FindFirstIn(const ByteSets& sets, std::string_view text, size_t from);
size_t FindFirstNotIn(const ByteSets& sets, std::string_view text, size_t from);

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_BYTE_SETS_H_
