#include "extract/utf16.h"

#include <unicode/utf16.h>

#include <bit>
#include <cstdint>
#include <string>

namespace urlsieve::extract {
namespace {

// Nearly any bytes read as some text, so a run ends after this many characters
// without one of ASCII.
constexpr size_t kMaxNonAscii = 256;

bool IsText(uint32_t code) {
  return code >= ' ' || code == '\t' || code == '\n' || code == '\r';
}

template <std::endian kOrder>
uint32_t UnitAt(std::string_view bytes, size_t at) {
  const uint32_t first = static_cast<uint8_t>(bytes[at]);
  const uint32_t second = static_cast<uint8_t>(bytes[at + 1]);
  return kOrder == std::endian::little ? second << 8 | first
                                       : first << 8 | second;
}

// Appends the ASCII characters from `at` on, and returns their end.
template <std::endian kOrder>
size_t CopyAscii(std::string_view bytes, size_t at, std::string& out) {
  size_t end = at;
  for (; end + 1 < bytes.size(); end += 2) {
    const uint32_t unit = UnitAt<kOrder>(bytes, end);
    if (unit >= 0x80 || !IsText(unit)) break;
  }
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
    if (!IsText(code)) break;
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
  const auto latin_at = [&](size_t at) {
    return at + 1 < bytes.size() && bytes[at + 1] == 0 &&
           IsText(static_cast<uint8_t>(bytes[at]));
  };
  size_t low = mark;
  while (low >= 2 && latin_at(low - 2)) low -= 2;
  streak_end_ = mark + 2;
  while (latin_at(streak_end_)) streak_end_ += 2;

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
