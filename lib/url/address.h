// IP addresses and ranges of them.
#ifndef URLSIEVE_URL_ADDRESS_H_
#define URLSIEVE_URL_ADDRESS_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/numeric/int128.h"
#include "base/internal.h"

namespace urlsieve::url {

// The addresses that share their first `length` bits. One address is a range
// of full length.
struct AddressRange {
  bool is_v6 = false;
  absl::uint128 bits = 0;  // From the top, so IPv4 is the highest 32.
  int length = 0;

  bool IsSingle() const { return length == (is_v6 ? 128 : 32); }
  URLSIEVE_INTERNAL bool Contains(const AddressRange& other) const;
  bool Overlaps(const AddressRange& other) const {
    return Contains(other) || other.Contains(*this);
  }
  // The range of this shorter length that contains it.
  URLSIEVE_INTERNAL AddressRange Widened(int shorter) const;
  bool operator==(const AddressRange&) const = default;
};

// Orders a range before those that it contains.
inline bool operator<(const AddressRange& a, const AddressRange& b) {
  if (a.is_v6 != b.is_v6) return b.is_v6;
  return a.bits != b.bits ? a.bits < b.bits : a.length < b.length;
}

// As the URL Standard reads it: one to four parts, in decimal, octal or hex.
std::optional<AddressRange> ParseIpv4(std::string_view text);

// Without brackets. An address that only carries an IPv4 one gives that.
std::optional<AddressRange> ParseIpv6(std::string_view text);

// The address that a canonical host spells, if any.
URLSIEVE_INTERNAL std::optional<AddressRange> ParseHostAddress(
    std::string_view host);

// Whether `text` is an IPv4 address in its canonical spelling.
bool IsDottedDecimal(std::string_view text);

// `address/length` in the usual notation, with no host bits set.
URLSIEVE_INTERNAL std::optional<AddressRange> ParseRange(std::string_view text);

// One address as a canonical host, and any other range as ParseRange reads it.
URLSIEVE_INTERNAL std::string ToString(const AddressRange& range);

}  // namespace urlsieve::url

#endif  // URLSIEVE_URL_ADDRESS_H_
