#include "extract/utf16.h"

#include <unicode/utf16.h>

#include <bit>
#include <cstdint>
#include <string>

#include "base/bytes.h"
#include "base/utf8.h"

namespace urlsieve::extract {
namespace {

// Nearly any bytes read as some text, so a run ends after this many characters
// without one of ASCII.
constexpr size_t kMaxNonAscii = 256;

template <std::endian kOrder>
uint32_t UnitAt(std::string_view bytes, size_t at) {
  const uint32_t first = static_cast<uint8_t>(bytes[at]);
  const uint32_t second = static_cast<uint8_t>(bytes[at + 1]);
  return kOrder == std::endian::little ? second << 8 | first
                                       : first << 8 | second;
}

// The end of the units from `at` on that are not zero and below kLimit.
template <std::endian kOrder, uint32_t kLimit>
size_t EndOfUnitsBelow(std::string_view bytes, size_t at) {
  // Four at a time: only a zero unit borrows from the bits above the limit.
  constexpr uint64_t kOnes = 0x0001'0001'0001'0001;
  for (; at + 8 <= bytes.size(); at += 8) {
    const uint64_t units = std::rotr(LoadFixed<uint64_t>(&bytes[at]),
                                     kOrder == std::endian::big ? 8 : 0);
    if (((units | (units - kOnes)) & kOnes * (0x10000 - kLimit)) != 0) break;
  }
  while (at + 1 < bytes.size() && UnitAt<kOrder>(bytes, at) - 1 < kLimit - 1) {
    at += 2;
  }
  return at;
}

// Appends the ASCII characters from `at` on, and returns their end.
template <std::endian kOrder>
size_t CopyAscii(std::string_view bytes, size_t at, std::string& out) {
  const size_t end = EndOfUnitsBelow<kOrder, 0x80>(bytes, at);
  const size_t count = (end - at) / 2;
  out.resize(out.size() + count);
  char* const to = out.data() + out.size() - count;
  const char* const low = bytes.data() + at + (kOrder == std::endian::big);
  for (size_t i = 0; i < count; ++i) to[i] = low[2 * i];
  return end;
}

template <std::endian kOrder>
size_t Decode(std::string_view bytes, size_t at, Decoded& out) {
  out.Reset(at, 2);
  size_t non_ascii = 0;
  while (at + 1 < bytes.size() && non_ascii < kMaxNonAscii) {
    uint32_t code = UnitAt<kOrder>(bytes, at);
    if (code == 0) break;
    if (code < 0x80) {
      at = CopyAscii<kOrder>(bytes, at, out.text);
      non_ascii = 0;
      continue;
    }
    if (U16_IS_SURROGATE(code)) {
      if (!U16_IS_LEAD(code) || at + 3 >= bytes.size()) break;
      const uint32_t trail = UnitAt<kOrder>(bytes, at + 2);
      if (!U16_IS_TRAIL(trail)) break;
      code = U16_GET_SUPPLEMENTARY(code, trail);
    }
    at += 2 * U16_LENGTH(code);
    AppendUtf8(code, out.text);
    out.Pin(at);
    ++non_ascii;
  }
  return at;
}

}  // namespace

const std::array<Utf16Run, 2>& Utf16Reader::Read(std::string_view bytes,
                                                 size_t mark) {
  size_t low = mark;
  while (low >= 2 && bytes[low - 2] != 0 && bytes[low - 1] == 0) low -= 2;
  streak_end_ = EndOfUnitsBelow<std::endian::little, 0x100>(bytes, mark + 2);

  auto& [little, big] = runs_;
  auto& [little_done, big_done] = done_[low % 2];
  little.wanted = low >= little_done;
  if (little.wanted) {
    little.end = little_done =
        Decode<std::endian::little>(bytes, low, little.decoded);
  }
  const size_t high = low > 0 && bytes[low - 1] == 0 ? low - 1 : low + 1;
  big.wanted = high >= big_done;
  if (big.wanted) {
    big.end = big_done = Decode<std::endian::big>(bytes, high, big.decoded);
  }

  Utf16Run& aligned = runs_[low % 2];
  Utf16Run& other = runs_[1 - low % 2];
  aligned.doubtful = false;
  other.doubtful = true;
  if (aligned.wanted && other.wanted) {
    // A reading that is only part of the other one has nothing to add.
    const std::string& text = aligned.decoded.text;
    if (text.starts_with(other.decoded.text) ||
        text.ends_with(other.decoded.text)) {
      other.wanted = false;
    } else if (other.end == bytes.size() &&
               other.decoded.text.starts_with(text) &&
               other.decoded.text.size() == text.size() + 1) {
      aligned.wanted = false;  // The input ends in the middle of its last unit.
    }
  }
  return runs_;
}

}  // namespace urlsieve::extract
