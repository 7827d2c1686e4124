#include "url/private_addresses.h"

#include <algorithm>
#include <array>

namespace urlsieve::url {
namespace {

const auto& PrivateRanges() {
  const auto range = [](const char* text) { return *ParseRange(text); };
  static const std::array kRanges = {
      range("0.0.0.0/8"),      range("10.0.0.0/8"),     range("100.64.0.0/10"),
      range("127.0.0.0/8"),    range("169.254.0.0/16"), range("172.16.0.0/12"),
      range("192.168.0.0/16"), range("::/127"),         range("fc00::/7"),
      range("fe80::/10")};
  return kRanges;
}

}  // namespace

bool IsPrivate(const AddressRange& range) {
  return std::ranges::any_of(PrivateRanges(), [&](const AddressRange& own) {
    return own.Contains(range);
  });
}

bool HasPrivate(const AddressRange& range) {
  return std::ranges::any_of(PrivateRanges(), [&](const AddressRange& own) {
    return own.Overlaps(range);
  });
}

}  // namespace urlsieve::url
