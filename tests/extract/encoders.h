// Writes text in each encoding that the extractor reads.
#ifndef URLSIEVE_TESTS_EXTRACT_ENCODERS_H_
#define URLSIEVE_TESTS_EXTRACT_ENCODERS_H_

#include <unicode/unistr.h>

#include <cstdint>
#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace urlsieve::testing {

inline std::string Utf16(const std::string& text, bool big_endian) {
  const icu::UnicodeString units = icu::UnicodeString::fromUTF8(text);
  std::string bytes;
  for (int i = 0; i < units.length(); ++i) {
    bytes += static_cast<char>(big_endian ? units[i] >> 8 : units[i]);
    bytes += static_cast<char>(big_endian ? units[i] : units[i] >> 8);
  }
  return bytes;
}
inline std::string Utf16Le(const std::string& text) {
  return Utf16(text, false);
}
inline std::string Utf16Be(const std::string& text) {
  return Utf16(text, true);
}

inline std::string Wrap(const std::string& text, size_t width,
                        const std::string& line_break) {
  std::string lines;
  for (size_t at = 0; at < text.size(); at += width) {
    lines += (at > 0 ? line_break : "") + text.substr(at, width);
  }
  return lines;
}

inline std::string Base64(const std::string& text) {
  return absl::Base64Escape(text);
}
inline std::string MimeBase64(const std::string& text) {
  return Wrap(Base64(text), 76, "\r\n");
}

// Escapes every byte of ASCII text.
inline std::string EscapeAll(const std::string& text,
                             std::string (*escape)(int byte)) {
  std::string escaped;
  for (const uint8_t byte : text) {
    escaped += byte < 0x80 ? escape(byte) : std::string(1, byte);
  }
  return escaped;
}
inline std::string HtmlDecimal(const std::string& text) {
  return EscapeAll(text, [](int c) { return absl::StrFormat("&#%d;", c); });
}
inline std::string JsonUnits(const std::string& text) {
  return EscapeAll(text, [](int c) { return absl::StrFormat("\\u%04x", c); });
}
inline std::string JsonSlashes(const std::string& text) {
  return absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"/", "\\/"}});
}

inline std::string QuotedPrintable(const std::string& text) {
  std::string lines;
  size_t width = 0;
  for (const uint8_t byte : text) {
    const std::string piece = byte == '=' || byte >= 0x7F
                                  ? absl::StrFormat("=%02X", byte)
                                  : std::string(1, byte);
    if (width + piece.size() > 75) {
      lines += "=\r\n";
      width = 0;
    }
    lines += piece;
    width += piece.size();
  }
  return lines;
}

}  // namespace urlsieve::testing

#endif  // URLSIEVE_TESTS_EXTRACT_ENCODERS_H_
