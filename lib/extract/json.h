// The escapes of JSON strings, and JavaScript's "\xHH" and "\'".
#ifndef URLSIEVE_EXTRACT_JSON_H_
#define URLSIEVE_EXTRACT_JSON_H_

#include <unicode/utf16.h>

#include <string>
#include <string_view>

#include "base/utf8.h"
#include "extract/escapes.h"

namespace urlsieve::extract {

inline size_t DecodeCodeUnits(std::string_view text, std::string& out) {
  const std::optional<uint32_t> unit = HexAt(text, 2, 4);
  if (!unit) return 0;
  if (U16_IS_LEAD(*unit) && text.substr(6).starts_with("\\u")) {
    const uint32_t trail = HexAt(text, 8, 4).value_or(0);
    if (U16_IS_TRAIL(trail)) {
      AppendUtf8(U16_GET_SUPPLEMENTARY(*unit, trail), out);
      return 12;
    }
  }
  AppendUtf8(*unit, out);
  return 6;
}

inline size_t DecodeJsonEscape(std::string_view text, std::string& out) {
  constexpr std::string_view kLetters = "/\\\"'nrtbf";
  constexpr std::string_view kMeanings = "/\\\"'\n\r\t\b\f";
  if (text.size() < 2) return 0;
  if (text[1] == 'u') return DecodeCodeUnits(text, out);
  if (text[1] == 'x') {
    const std::optional<uint32_t> code = HexAt(text, 2, 2);
    if (code) AppendUtf8(*code, out);
    return code ? 4 : 0;
  }
  const size_t index = kLetters.find(text[1]);
  if (index == std::string_view::npos) return 0;
  out += kMeanings[index];
  return 2;
}

inline constexpr Escapes kJsonStringEscapes = {kJsonEscapes, '\\',
                                               DecodeJsonEscape};

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_JSON_H_
