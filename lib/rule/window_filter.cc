#include "rule/window_filter.h"

#include <bit>
#include <string>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rule/window_filter.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file once for each target.
#include <hwy/highway.h>

#include "url/quick_check-inl.h"

HWY_BEFORE_NAMESPACE();
namespace urlsieve::rule::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace quick = url::HWY_NAMESPACE;

constexpr size_t kStep = WindowFilter::kLeastText;
constexpr size_t kStretch = WindowFilter::kStretch;

// Sets bit i of `found` if text[i] is a lead, for the first kStretch bytes, and
// returns whether those are plain. `text` has kStep bytes or more.
HWY_INLINE bool FindLeads(const uint8_t* leads, std::string_view text,
                          __uint128_t& found) {
  const size_t size = std::min(text.size(), kStretch);
  found = 0;
#if HWY_TARGET == HWY_SCALAR
  bool is_plain = true;
  for (size_t i = 0; i < size; ++i) {
    const uint8_t byte = text[i];
    found |= static_cast<__uint128_t>(leads[byte % 16] >> byte / 16 & 1) << i;
    is_plain &= byte > ' ' && byte <= '~' && byte != '%' && byte != '\\';
  }
  return is_plain;
#else
  const hn::CappedTag<int8_t, kStep> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  alignas(16) static constexpr uint8_t kBits[16] = {1,  2,  4,  8,
                                                    16, 32, 64, 128};
  auto plain = hn::FirstN(d, hn::Lanes(d));
  // No CPU can predict the size, so loads past the end overlap instead.
  for (size_t i = 0; i < kStretch; i += hn::Lanes(d)) {
    const size_t at = std::min(i, size - hn::Lanes(d));
    const auto bytes =
        hn::LoadU(du, reinterpret_cast<const uint8_t*>(text.data()) + at);
    const auto is_lead =
        hn::And(hn::TableLookupBytes(hn::LoadDup128(du, leads),
                                     hn::And(bytes, hn::Set(du, 15))),
                hn::TableLookupBytes(hn::LoadDup128(du, kBits),
                                     hn::ShiftRight<4>(bytes)));
    found |= static_cast<__uint128_t>(
                 quick::ToBits(du, hn::Ne(is_lead, hn::Zero(du))))
             << at;
    const auto signed_bytes = hn::BitCast(d, bytes);
    plain =
        hn::And(plain, hn::AndNot(hn::Or(quick::Is(d, signed_bytes, '%'),
                                         quick::Is(d, signed_bytes, '\\')),
                                  quick::Between(d, signed_bytes, '!', '~')));
  }
  return hn::AllTrue(d, plain);
#endif
}

void PassStretch(const WindowFilter& filter, std::string_view url, size_t start,
                 WindowFilter::Passed& __restrict passed) {
  __uint128_t leads = 0;
  passed.is_plain = FindLeads(filter.leads(), url.substr(start), leads);
  size_t count = 0;
  const auto look = [&](size_t place) HWY_ATTR {
    // A branch, since a store whose address waits for a load holds up the rest.
    if (filter.MayHave(filter.KeyAt(url, start + place))) [[unlikely]] {
      passed.places[count++] = place;
    }
  };
  look(0);
  for (const size_t half : {0, 64}) {
    for (auto bits = static_cast<uint64_t>(leads >> half); bits != 0;
         bits &= bits - 1) {
      look(half + 1 + __builtin_ctzll(bits));
    }
  }
  passed.count = count;
}

}  // namespace
}  // namespace urlsieve::rule::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace urlsieve::rule {

HWY_EXPORT(PassStretch);

void WindowFilter::SetWindows(std::span<const std::string_view> windows) {
  constexpr size_t kSlotsPerWindow = 8;
  const size_t slots =
      std::bit_ceil(std::max<size_t>(windows.size() * kSlotsPerWindow, 256));
  shift_ = 64 - std::countr_zero(slots);
  missing_bits_.assign(slots, 0);
  key_bits_.assign(slots / 4, 0);
  for (const std::string_view window : windows) {
    uint8_t& missing = missing_bits_[SlotOf(KeyOf(window))];
    missing =
        std::max<size_t>(missing, 64 - 8 * std::min<size_t>(window.size(), 8));
  }
  for (const std::string_view window : windows) {
    const size_t bit = BitOf(KeyOf(window));
    key_bits_[bit / 64] |= uint64_t{1} << bit % 64;
  }
}

uint64_t WindowFilter::KeyOf(std::string_view window) const {
  return KeyAt(std::string(window).append(sizeof(uint64_t), ' '), 0);
}

void WindowFilter::Pass(std::string_view url, size_t start,
                        Passed& passed) const {
  HWY_DYNAMIC_DISPATCH(PassStretch)(*this, url, start, passed);
}

}  // namespace urlsieve::rule
#endif  // HWY_ONCE
