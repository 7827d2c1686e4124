// Quoted-printable, as in RFC 2045: "=3A", and "=" at the end of a line.
#ifndef URLSIEVE_EXTRACT_QUOTED_PRINTABLE_H_
#define URLSIEVE_EXTRACT_QUOTED_PRINTABLE_H_

#include <string>
#include <string_view>

#include "extract/escapes.h"

namespace urlsieve::extract {

// The length of the soft line break that `text` starts with, or 0.
inline size_t SoftBreakLength(std::string_view text) {
  if (text.starts_with("=\r\n")) return 3;
  return text.starts_with("=\n") ? 2 : 0;
}

inline size_t DecodeQuotedByte(std::string_view text, std::string& out) {
  const std::optional<uint32_t> byte = HexAt(text, 1, 2);
  if (!byte) return SoftBreakLength(text);
  // Text has no other control bytes, but URLs are full of "id=12".
  if (*byte < ' ' && *byte != '\t' && *byte != '\n' && *byte != '\r') return 0;
  out += static_cast<char>(*byte);
  return 3;
}

// An encoder leaves no "=" bare and writes upper-case hex. So a quoted query
// has "=3D" in it, and "?id=42" is just a query.
inline bool LooksQuoted(std::string_view text) {
  constexpr size_t kNone = std::string_view::npos;
  if (text.contains("=3D")) return true;
  const size_t query = text.find('?');
  for (size_t at = text.find('='); at != kNone; at = text.find('=', at + 1)) {
    if (const size_t soft_break = SoftBreakLength(text.substr(at))) {
      // In a list of links, some end in "=".
      if (text.substr(at + soft_break).starts_with("http")) return false;
    } else if (at > query || !HexAt(text, at + 1, 2) || text[at + 1] >= 'a' ||
               text[at + 2] >= 'a') {
      return false;
    }
  }
  return true;
}

inline constexpr Escapes kQuotedPrintableEscapes = {
    kQuotedPrintable, '=', DecodeQuotedByte, LooksQuoted};

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_QUOTED_PRINTABLE_H_
