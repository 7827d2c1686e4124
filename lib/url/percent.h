#ifndef URLSIEVE_URL_PERCENT_H_
#define URLSIEVE_URL_PERCENT_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/internal.h"

namespace urlsieve::url {

// Percent-decodes `text` in place until nothing changes, in linear time.
void Decode(std::string& text);

// Undoes one round of percent-escaping.
URLSIEVE_INTERNAL std::string DecodeOnce(std::string_view text);

// Writes %XX for bytes up to 0x20 and from 0x7F, '#', '%' and the `extra` ones.
class Escaper {
 public:
  constexpr explicit Escaper(std::string_view extra) {
    for (size_t byte = 0; byte < escaped_.size(); ++byte) {
      escaped_[byte] =
          byte <= 0x20 || byte >= 0x7F || byte == '#' || byte == '%';
    }
    for (const uint8_t byte : extra) escaped_[byte] = true;
  }

  URLSIEVE_INTERNAL void Append(std::string_view text, std::string& out) const;

 private:
  std::array<bool, 256> escaped_{};
};

// A quick test for whether FoldCase could change anything.
bool HasUpperCase(std::string_view text);

// Lower-cases canonical text outside its %XX escapes.
URLSIEVE_INTERNAL void FoldCase(std::string& text);

}  // namespace urlsieve::url

#endif  // URLSIEVE_URL_PERCENT_H_
