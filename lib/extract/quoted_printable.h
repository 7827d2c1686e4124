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

// An encoder leaves no "=" bare. So a query has "=3D" in it, and one that
// seems quoted without that is just a query, such as "?id=42".
inline bool LooksQuoted(std::string_view text) {
  if (text.find("=3D") != std::string_view::npos) return true;
  const size_t equals = text.find('=');
  if (text.find('?') < equals && SoftBreakLength(text.substr(equals)) == 0) {
    return false;
  }
  // Nor is a line that ends in "=" likely to run on into the next link.
  return text.find("\nhttp") == std::string_view::npos;
}

inline constexpr Escapes kQuotedPrintableEscapes = {
    kQuotedPrintable, '=', DecodeQuotedByte, LooksQuoted};

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_QUOTED_PRINTABLE_H_
