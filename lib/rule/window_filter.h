#ifndef URLSIEVE_RULE_WINDOW_FILTER_H_
#define URLSIEVE_RULE_WINDOW_FILTER_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/bytes.h"

namespace urlsieve::rule {

// Says at which places of a URL one of a set of windows may be. A window is a
// few bytes, in any letter case, at the start of the URL or after a lead byte.
class WindowFilter {
 public:
  static constexpr size_t kLeastWindow = 3;
  static constexpr size_t kLeastText = 32;
  static constexpr size_t kStretch = 128;  // Most URLs are no longer.

  struct Passed {
    size_t count;
    std::array<uint8_t, kStretch + 1> places;
    bool is_plain;  // Visible ASCII, with no '%' or backslash.
  };

  void AddLead(uint8_t byte) { leads_[byte % 16] |= 1 << byte / 16; }
  bool IsLead(uint8_t byte) const {
    return (leads_[byte % 16] >> byte / 16 & 1) != 0;
  }

  // Only the first eight bytes of each count.
  void SetWindows(std::span<const std::string_view> windows);

  // Looks at the kStretch bytes from `start` on, of which there are kLeastText
  // or more. Places count from `start`.
  void Pass(std::string_view url, size_t start, Passed& passed) const;

  // As much of the window at `at` as all windows that start alike have.
  uint64_t KeyAt(std::string_view url, size_t at) const {
    return KeyOf(BytesAt(url, at));
  }
  uint64_t KeyOf(std::string_view window) const;

  bool MayHave(uint64_t key) const {
    return (key_bits_[BitOf(key) / 64] >> BitOf(key) % 64 & 1) != 0;
  }

  const uint8_t* leads() const { return leads_.data(); }
  size_t memory_bytes() const {
    return missing_bits_.size() + std::span(key_bits_).size_bytes();
  }

 private:
  static constexpr uint64_t kSpread = 0x9E3779B97F4A7C15;

  // Eight bytes in lower case, as far as the text has them. It has that many.
  static uint64_t BytesAt(std::string_view text, size_t at) {
    const size_t start = std::min(at, text.size() - sizeof(uint64_t));
    return LoadFixed<uint64_t>(text.data() + start) >> 8 * (at - start) % 64 |
           0x2020202020202020;
  }
  size_t SlotOf(uint64_t bytes) const {
    return bytes % (1 << 8 * kLeastWindow) * kSpread >> shift_;
  }
  uint64_t KeyOf(uint64_t bytes) const {
    return bytes & UINT64_MAX >> missing_bits_[SlotOf(bytes)];
  }
  size_t BitOf(uint64_t key) const { return key * kSpread >> (shift_ - 4); }

  // For each low half of a byte, a bit for each high half that makes a lead.
  alignas(16) std::array<uint8_t, 16> leads_{};
  // By a hash of a window's start: the most bits that such a window lacks.
  std::vector<uint8_t> missing_bits_ = {0, 0};
  std::vector<uint64_t> key_bits_ = {0};  // A set of the keys' hashes.
  int shift_ = 63;
};

}  // namespace urlsieve::rule

#endif  // URLSIEVE_RULE_WINDOW_FILTER_H_
