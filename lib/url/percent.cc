#include "url/percent.h"

#include "absl/strings/ascii.h"
#include "base/bytes.h"

namespace urlsieve::url {
namespace {

int HexValue(char digit) {
  return digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10;
}

}  // namespace

void Decode(std::string& text) {
  size_t end = text.find('%');
  if (end == std::string::npos) return;
  char* const out = text.data();
  for (const char c : std::string_view(text).substr(end)) {
    out[end++] = c;
    while (end >= 3 && out[end - 3] == '%' &&
           absl::ascii_isxdigit(out[end - 2]) &&
           absl::ascii_isxdigit(out[end - 1])) {
      out[end - 3] = HexValue(out[end - 2]) * 16 + HexValue(out[end - 1]);
      end -= 2;
    }
  }
  text.resize(end);
}

std::string DecodeOnce(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '%' && i + 2 < text.size() &&
        absl::ascii_isxdigit(text[i + 1]) &&
        absl::ascii_isxdigit(text[i + 2])) {
      decoded +=
          static_cast<char>(HexValue(text[i + 1]) * 16 + HexValue(text[i + 2]));
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

void Escaper::Append(std::string_view text, std::string& out) const {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  size_t copied = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const uint8_t byte = text[i];
    if (!escaped_[byte]) continue;
    out += text.substr(copied, i - copied);
    out += {'%', kDigits[byte / 16], kDigits[byte % 16]};
    copied = i + 1;
  }
  out += text.substr(copied);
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
