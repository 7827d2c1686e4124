#include "feed/addresses.h"

#include <bit>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/words.h"
#include "io/regex.h"
#include "url/address.h"
#include "url/defang.h"

namespace urlsieve::feed {
namespace {

using url::AddressRange;

bool IsPadded(std::string_view entry) {
  if (entry.size() < 15 || entry[3] != '.' || entry[7] != '.') return false;
  static const io::Regex kPadded(R"(^\d{3}(\.\d{3}){3}(/\d+)?$)");
  return kPadded.Matches(entry);
}

std::string WithoutPadding(std::string_view entry) {
  std::string address;
  for (size_t part = 0; part < 16; part += 4) {
    const std::string_view digits = entry.substr(part, 2);
    const size_t zeros = std::min<size_t>(digits.find_first_not_of('0'), 2);
    address += entry.substr(part + zeros, part < 12 ? 4 - zeros : entry.npos);
  }
  return address;
}

std::optional<AddressRange> ParseAddress(std::string_view text) {
  text = Trim(text);
  const std::optional<AddressRange> usual = url::ParseHostAddress(text);
  if (usual && !text.starts_with('[')) return usual;
  const std::string plain = url::Refang(text);
  return url::ParseRange(Concat(IsPadded(plain) ? WithoutPadding(plain) : plain,
                                !plain.contains(':') ? "/32" : "/128"));
}

// The bits that follow the first `length`.
absl::uint128 HostBits(int length) {
  return length == 128 ? 0 : absl::Uint128Max() >> length;
}

int CommonBits(absl::uint128 a, absl::uint128 b) {
  const uint64_t high = absl::Uint128High64(a ^ b);
  return std::countl_zero(high) +
         (high == 0 ? std::countl_zero(absl::Uint128Low64(a ^ b)) : 0);
}

std::vector<std::string> Cover(std::string_view from, std::string_view to) {
  const std::optional<AddressRange> first = ParseAddress(from);
  const std::optional<AddressRange> last = ParseAddress(to);
  if (!first || !last || first->is_v6 != last->is_v6 ||
      last->bits < first->bits) {
    return {};
  }
  const absl::uint128 end = last->bits | HostBits(last->length);
  std::vector<std::string> ranges;
  for (absl::uint128 next = first->bits;;) {
    // The widest range that starts here, and does not pass the end.
    int length = CommonBits(next, end);
    while ((next & HostBits(length)) != 0 || (next | HostBits(length)) > end)
      ++length;
    ranges.push_back(url::ToString({first->is_v6, next, length}));
    next |= HostBits(length);
    if (next++ == end) return ranges;
  }
}

std::vector<std::string> Masked(std::string_view address,
                                std::string_view mask_text) {
  const std::optional<AddressRange> mask = ParseAddress(mask_text);
  for (int length = 1; mask && length <= 32; ++length) {
    if (mask->bits != ~HostBits(length)) continue;
    const std::string range = Concat(address, "/", length);
    if (url::ParseRange(range)) return {range};
  }
  return {};
}

}  // namespace

std::vector<std::string> AddressSpellings(std::string_view entry) {
  static constexpr ByteSet kBytes("0123456789abcdefABCDEF.:[]*-/ \t");
  if (kBytes.Span(entry) < entry.size()) return {};
  if (IsPadded(entry)) return {WithoutPadding(entry)};
  std::string_view rest = entry;
  if (entry.contains('-')) {
    const std::string_view first = TakeUntil(rest, '-');
    return Cover(first, rest);
  }
  if (entry.contains("/255.")) {
    const std::string_view address = TakeUntil(rest, '/');
    return Masked(address, rest);
  }
  if (!entry.ends_with(".*")) return {};
  static const io::Regex kStarsAtEnd(R"(^\d+(\.\d+)*(\.\*)+$)");
  if (!kStarsAtEnd.Matches(entry)) return {};
  return Cover(absl::StrReplaceAll(ToAbsl(entry), {{"*", "0"}}),
               absl::StrReplaceAll(ToAbsl(entry), {{"*", "255"}}));
}

}  // namespace urlsieve::feed
