// Runs of UTF-16, at any alignment, among other bytes.
#ifndef URLSIEVE_EXTRACT_UTF16_H_
#define URLSIEVE_EXTRACT_UTF16_H_

#include <array>
#include <cstddef>
#include <string_view>

#include "extract/decoded.h"

namespace urlsieve::extract {

struct Utf16Run {
  bool big_endian = false;
  bool wanted = false;    // If not, the rest is unspecified.
  bool doubtful = false;  // The other order is the likelier one.
  size_t end = 0;         // In the input.
  Decoded decoded = {};
};

// A streak of Latin-1 characters reads the same in both byte orders, but for a
// character at either end, and nothing says for sure which order is meant. So
// both are read, and the one whose units are aligned is preferred.
class Utf16Reader {
 public:
  // Call this before each input.
  void Reset() { done_ = {}; }

  // Decodes from the start of the streak that has a low byte at `mark`, for as
  // long as it looks like text. No byte is decoded twice in the same way.
  const std::array<Utf16Run, 2>& Read(std::string_view bytes, size_t mark);

  size_t streak_end() const { return streak_end_; }

 private:
  std::array<Utf16Run, 2> runs_ = {
      {{.big_endian = false}, {.big_endian = true}}};
  std::array<std::array<size_t, 2>, 2> done_ = {};  // By parity and order.
  size_t streak_end_ = 0;
};

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_UTF16_H_
