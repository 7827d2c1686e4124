#ifndef URLSIEVE_BASE_UTF8_H_
#define URLSIEVE_BASE_UTF8_H_

#include <unicode/utf8.h>

#include <cstdint>
#include <string>

namespace urlsieve {

// What is not a Unicode character becomes U+FFFD.
inline void AppendUtf8(uint32_t code, std::string& out) {
  if (code > 0x10FFFF || U_IS_SURROGATE(code)) code = 0xFFFD;
  char bytes[U8_MAX_LENGTH];
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code);
  out.append(bytes, size);
}

}  // namespace urlsieve

#endif  // URLSIEVE_BASE_UTF8_H_
