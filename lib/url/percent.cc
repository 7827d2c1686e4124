#include "url/percent.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/ascii.h"
#include "base/bytes.h"
#include "base/words.h"

namespace urlsieve::url {
namespace {

bool IsHex(char c) {
  static constexpr ByteSet kDigits("0123456789ABCDEFabcdef");
  return kDigits.Has(c);
}

bool IsEscapeAt(std::string_view text, size_t at) {
  return text[at] == '%' && at + 2 < text.size() && IsHex(text[at + 1]) &&
         IsHex(text[at + 2]);
}

char Unescaped(char high, char low) {
  // Letters have the bit of 64, and digits do not.
  const auto value = [](char digit) { return (digit & 15) + (digit >> 6) * 9; };
  return static_cast<char>(value(high) * 16 + value(low));
}

}  // namespace

void Decode(std::string& text) {
  char* const out = text.data();
  const std::string_view in = text;
  size_t next = std::min(in.find('%'), in.size());
  size_t end = next;
  while (next < in.size()) {
    // Plain bytes can end an escape only just after a '%'.
    if (in[next] != '%' && end >= 2 && out[end - 1] != '%' &&
        out[end - 2] != '%') {
      const size_t size = std::min(in.find('%', next), in.size()) - next;
      std::memmove(out + end, out + next, size);
      end += size;
      next += size;
      if (next == in.size()) break;
    }
    const size_t taken = IsEscapeAt(in, next) ? 3 : 1;
    char byte = taken == 3 ? Unescaped(in[next + 1], in[next + 2]) : in[next];
    next += taken;
    while (end >= 2 && out[end - 2] == '%' && IsHex(out[end - 1]) &&
           IsHex(byte)) {
      byte = Unescaped(out[end - 1], byte);
      end -= 2;
    }
    out[end++] = byte;
  }
  text.resize(end);
}

std::string DecodeOnce(std::string_view text) {
  std::string decoded;
  decoded.resize_and_overwrite(text.size(), [text](char* const start, size_t) {
    char* out = start;
    for (size_t i = 0; i < text.size();) {
      const bool is_escape = IsEscapeAt(text, i);
      *out++ = is_escape ? Unescaped(text[i + 1], text[i + 2]) : text[i];
      i += is_escape ? 3 : 1;
    }
    return out - start;
  });
  return decoded;
}

void Escaper::Append(std::string_view text, std::string& out) const {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::array<char, 3 * 128> piece;
  for (size_t start = 0; start < text.size(); start += piece.size() / 3) {
    char* end = piece.data();
    for (const uint8_t byte : text.substr(start, piece.size() / 3)) {
      if (escaped_[byte]) [[unlikely]] {
        *end++ = '%';
        *end++ = kDigits[byte / 16];
        *end++ = kDigits[byte % 16];
      } else {
        *end++ = byte;
      }
    }
    out.append(piece.data(), end - piece.data());
  }
}

bool HasUpperCase(std::string_view text) {
  // Canonical text is ASCII, so adding to eight bytes at once never carries.
  constexpr uint64_t kEach = 0x0101010101010101;
  uint64_t found = 0;
  const auto look = [&found](uint64_t bytes) {
    found |= (bytes + (0x80 - 'A') * kEach) & ~(bytes + (0x7F - 'Z') * kEach);
  };
  if (text.size() < 8) {
    for (const uint8_t byte : text) look(byte);
  } else {
    for (size_t i = 0; i + 8 < text.size(); i += 8) {
      look(LoadFixed<uint64_t>(&text[i]));
    }
    look(LoadFixed<uint64_t>(&text[text.size() - 8]));
  }
  return (found & 0x80 * kEach) != 0;
}

void FoldCase(std::string& text) {
  // Arithmetic, where a table would keep the compiler from vectorizing.
  for (char& c : text) c += static_cast<uint8_t>(c - 'A') < 26 ? 'a' - 'A' : 0;
  for (size_t at = text.find('%'); at != text.npos && at + 2 < text.size();
       at = text.find('%', at + 3)) {
    text[at + 1] = absl::ascii_toupper(text[at + 1]);
    text[at + 2] = absl::ascii_toupper(text[at + 2]);
  }
}

}  // namespace urlsieve::url
