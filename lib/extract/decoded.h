#ifndef URLSIEVE_EXTRACT_DECODED_H_
#define URLSIEVE_EXTRACT_DECODED_H_

#include <unicode/utf8.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace urlsieve::extract {

// A decoder's output, and where in its input each byte came from.
class Decoded {
 public:
  std::string text;

  // Between two pins, each byte of `text` stands for `stride` of the input.
  void Reset(size_t source, size_t stride = 1) {
    text.clear();
    pins_.assign(1, {0, source});
    stride_ = stride;
  }

  // Says where the next byte of `text` comes from.
  void Pin(size_t source) { pins_.push_back({text.size(), source}); }

  size_t SourceOf(size_t at) const {
    const auto& pin = std::ranges::upper_bound(pins_, at, {}, &Offsets::at)[-1];
    return pin.source + (at - pin.at) * stride_;
  }

 private:
  struct Offsets {
    size_t at;
    size_t source;
  };

  std::vector<Offsets> pins_;
  size_t stride_ = 1;
};

// What is not a Unicode character becomes U+FFFD.
inline void AppendUtf8(uint32_t code, std::string& out) {
  if (code > 0x10FFFF || U_IS_SURROGATE(code)) code = 0xFFFD;
  char bytes[U8_MAX_LENGTH];
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code);
  out.append(bytes, size);
}

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_DECODED_H_
