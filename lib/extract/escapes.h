// The encodings that leave most text as it is and escape some of it.
#ifndef URLSIEVE_EXTRACT_ESCAPES_H_
#define URLSIEVE_EXTRACT_ESCAPES_H_

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "extract/decoded.h"
#include "urlsieve/encoding.h"

namespace urlsieve::extract {

struct Escapes {
  Encoding encoding;
  char lead;  // The first byte of every escape.
  // If `text` starts with an escape, appends its meaning and returns its
  // length. Otherwise returns 0.
  size_t (*decode)(std::string_view text, std::string& out);
  // Whether escapes in `text` are more likely meant than a coincidence.
  bool (*likely)(std::string_view text) = [](std::string_view) { return true; };
};

// Returns false, with `out` left unspecified, if `text` has no such escape.
inline bool Unescape(const Escapes& escapes, std::string_view text,
                     Decoded& out) {
  size_t at = text.find(escapes.lead);
  if (at == std::string_view::npos) return false;
  out.Reset(0);
  size_t copied = 0;
  bool changed = false;
  while (at != std::string_view::npos) {
    out.text += text.substr(copied, at - copied);
    const size_t length = escapes.decode(text.substr(at), out.text);
    copied = at + length;
    if (length > 0) out.Pin(copied);
    changed |= length > 0;
    at = text.find(escapes.lead, length > 0 ? copied : at + 1);
  }
  if (changed) out.text += text.substr(copied);
  return changed;
}

// The value of exactly `digits` hex digits at `at`.
inline std::optional<uint32_t> HexAt(std::string_view text, size_t at,
                                     size_t digits) {
  if (at + digits > text.size()) return std::nullopt;
  const char* const end = text.data() + at + digits;
  uint32_t value = 0;
  if (std::from_chars(text.data() + at, end, value, 16).ptr != end) {
    return std::nullopt;
  }
  return value;
}

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_ESCAPES_H_
