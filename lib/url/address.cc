#include "url/address.h"

#include <arpa/inet.h>

#include <array>
#include <charconv>
#include <cstdint>

#include "base/strings.h"

namespace urlsieve::url {
namespace {

constexpr int kCarrierBits = 96;

absl::uint128 MaskOf(int length) {
  return length == 0 ? 0 : absl::Uint128Max() << (128 - length);
}

std::optional<uint32_t> ParseNumber(std::string_view digits, int base) {
  uint32_t value = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value, base);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

std::optional<uint32_t> ParseIpv4Part(std::string_view part) {
  if (part == "0x") return 0;
  if (part.starts_with("0x")) return ParseNumber(part.substr(2), 16);
  return ParseNumber(part, part.starts_with('0') ? 8 : 10);
}

// Four parts, none with a leading zero.
std::optional<AddressRange> ParseDottedDecimal(std::string_view text) {
  uint32_t value = 0;
  uint32_t part = 0;
  int digits = 0;
  int dots = 0;
  for (const char c : text) {
    if (c == '.' && digits > 0) {
      value = (value | part) << 8;
      part = digits = 0;
      ++dots;
      continue;
    }
    if (c < '0' || c > '9' || (digits++ > 0 && part == 0)) return std::nullopt;
    part = part * 10 + (c - '0');
    if (part > 255) return std::nullopt;
  }
  if (dots != 3 || digits == 0) return std::nullopt;
  return {{false, absl::uint128(value | part) << 96, 32}};
}

std::optional<AddressRange> ParseColonHex(std::string_view text) {
  if (text.size() >= INET6_ADDRSTRLEN || text.contains('\0')) {
    return std::nullopt;
  }
  std::array<uint8_t, 16> bytes{};
  if (inet_pton(AF_INET6, std::string(text).c_str(), bytes.data()) != 1) {
    return std::nullopt;
  }
  AddressRange address{true, 0, 128};
  for (const uint8_t byte : bytes) address.bits = address.bits << 8 | byte;
  return address;
}

// A part of ::ffff:0:0/96 or 64:ff9b::/96 is IPv4. The whole of either is left
// alone: lists of unroutable space name them, and do not mean all of IPv4.
AddressRange UnwrapIpv4(const AddressRange& range) {
  const absl::uint128 carrier = range.bits & MaskOf(kCarrierBits);
  const bool carries = carrier == absl::MakeUint128(0, 0xFFFF'0000'0000) ||
                       carrier == absl::MakeUint128(0x0064'FF9B'0000'0000, 0);
  if (!carries || range.length <= kCarrierBits) return range;
  return {false, range.bits << kCarrierBits, range.length - kCarrierBits};
}

std::string PrintIpv4(absl::uint128 bits) {
  const auto value = static_cast<uint32_t>(bits >> 96);
  return Concat(value >> 24, ".", value >> 16 & 0xFF, ".", value >> 8 & 0xFF,
                ".", value & 0xFF);
}

// Not inet_ntop, whose output differs from one C library to the next.
std::string PrintIpv6(absl::uint128 bits) {
  const auto group = [&](int i) {
    return static_cast<uint16_t>(bits >> (112 - 16 * i));
  };
  int gap_start = -1;
  int gap_size = 1;  // A lone zero is not compressed.
  for (int i = 0, zeros = 0; i < 8; ++i) {
    zeros = group(i) == 0 ? zeros + 1 : 0;
    if (zeros > gap_size) {
      gap_size = zeros;
      gap_start = i + 1 - zeros;
    }
  }
  std::string text;
  for (int i = 0; i < 8; ++i) {
    if (i == gap_start) {
      text += i == 0 ? "::" : ":";
      i += gap_size - 1;
    } else {
      absl::StrAppend(&text, absl::Hex(group(i)), i < 7 ? ":" : "");
    }
  }
  return text;
}

}  // namespace

bool AddressRange::Contains(const AddressRange& other) const {
  return is_v6 == other.is_v6 && length <= other.length &&
         (other.bits & MaskOf(length)) == bits;
}

AddressRange AddressRange::Widened(int shorter) const {
  return {is_v6, bits & MaskOf(shorter), shorter};
}

std::optional<AddressRange> ParseIpv4(std::string_view text) {
  uint64_t value = 0;
  for (int bits_left = 32; bits_left > 0; bits_left -= 8) {
    if (text.empty() || text[0] < '0' || text[0] > '9') break;
    const size_t dot = text.find('.');
    const std::optional<uint64_t> part = ParseIpv4Part(text.substr(0, dot));
    const int width = dot == text.npos ? bits_left : 8;
    if (!part || *part >> width != 0) break;
    value = value << width | *part;
    if (dot == text.npos) return {{false, absl::uint128(value) << 96, 32}};
    text.remove_prefix(dot + 1);
  }
  return std::nullopt;
}

std::optional<AddressRange> ParseIpv6(std::string_view text) {
  const std::optional<AddressRange> address = ParseColonHex(text);
  if (!address) return std::nullopt;
  return UnwrapIpv4(*address);
}

std::optional<AddressRange> ParseHostAddress(std::string_view host) {
  return host.starts_with('[') ? ParseIpv6(host.substr(1, host.size() - 2))
                               : ParseDottedDecimal(host);
}

bool IsDottedDecimal(std::string_view text) {
  return ParseDottedDecimal(text).has_value();
}

std::optional<AddressRange> ParseRange(std::string_view text) {
  const size_t slash = text.find('/');
  if (slash == text.npos) return std::nullopt;
  const std::optional<uint32_t> length =
      ParseNumber(text.substr(slash + 1), 10);
  if (!length || *length > 128) return std::nullopt;
  std::optional<AddressRange> range =
      text.contains(':') ? ParseColonHex(text.substr(0, slash))
                         : ParseDottedDecimal(text.substr(0, slash));
  if (!range || static_cast<int>(*length) > range->length ||
      (range->bits & ~MaskOf(*length)) != 0) {
    return std::nullopt;
  }
  range->length = *length;
  return UnwrapIpv4(*range);
}

std::string ToString(const AddressRange& range) {
  std::string text =
      range.is_v6 ? PrintIpv6(range.bits) : PrintIpv4(range.bits);
  if (!range.IsSingle()) return Concat(text, "/", range.length);
  if (range.is_v6) return Concat("[", text, "]");
  return text;
}

}  // namespace urlsieve::url
