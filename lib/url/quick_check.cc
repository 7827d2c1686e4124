#include "url/quick_check.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/bytes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "url/quick_check.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file once for each target.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace urlsieve::url::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kWindow = 64;

// Bit i describes byte i of a window. Past the text, no byte is plain.
struct ByteBits {
  uint64_t plain = 0;
  uint64_t dots = 0;
  uint64_t slashes = 0;
};

template <class D>
HWY_INLINE auto Is(D d, hn::Vec<D> bytes, char c) {
  return hn::Eq(bytes, hn::Set(d, c));
}

// Lanes are signed, so bytes from 0x80 are below every bound.
template <class D>
HWY_INLINE auto Between(D d, hn::Vec<D> bytes, char low, char high) {
  return hn::And(hn::Gt(bytes, hn::Set(d, low - 1)),
                 hn::Lt(bytes, hn::Set(d, high + 1)));
}

enum class Part { kHost, kPath, kQuery };

template <Part part, class D>
HWY_INLINE auto IsPlain(D d, hn::Vec<D> bytes) {
  if constexpr (part == Part::kHost) {
    return hn::Or(
        hn::Or(Between(d, bytes, 'a', 'z'), Between(d, bytes, '0', '9')),
        hn::Or(Between(d, bytes, '-', '.'), Is(d, bytes, '_')));
  } else if constexpr (part == Part::kQuery) {
    return hn::AndNot(hn::Or(Is(d, bytes, '#'), Is(d, bytes, '%')),
                      Between(d, bytes, '!', '~'));
  } else {
    return hn::AndNot(hn::Or(Is(d, bytes, '?'), Is(d, bytes, '\\')),
                      IsPlain<Part::kQuery>(d, bytes));
  }
}

template <class D>
HWY_INLINE uint64_t ToBits(D d, hn::Mask<D> mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(d, mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

template <Part part, class D>
HWY_INLINE void Classify(D d, hn::Vec<D> bytes, size_t offset, ByteBits& bits) {
  bits.plain |= ToBits(d, IsPlain<part>(d, bytes)) << offset;
  bits.dots |= ToBits(d, Is(d, bytes, '.')) << offset;
  bits.slashes |= ToBits(d, Is(d, bytes, '/')) << offset;
}

// `size` is a vector or more. Loads that would overrun it overlap instead.
template <Part part, class D>
HWY_INLINE ByteBits ClassifyByVectors(D d, const int8_t* text, size_t size) {
  ByteBits bits;
  for (size_t i = 0; i < kWindow; i += hn::Lanes(d)) {
    const size_t offset = std::min(i, size - hn::Lanes(d));
    Classify<part>(d, hn::LoadU(d, text + offset), offset, bits);
  }
  return bits;
}

template <Part part>
HWY_INLINE ByteBits ClassifyWindow(std::string_view text) {
  const auto* bytes = reinterpret_cast<const int8_t*>(text.data());
#if HWY_MAX_BYTES == 64 && !HWY_MEM_OPS_MIGHT_FAULT
  const hn::ScalableTag<int8_t> d;
  const auto inside = hn::FirstN(d, std::min(text.size(), kWindow));
  ByteBits bits;
  Classify<part>(d, hn::MaskedLoad(inside, d, bytes), 0, bits);
  return bits;
#else
  const hn::CappedTag<int8_t, 32> wide;
  const hn::CappedTag<int8_t, 16> narrow;
  if (text.size() >= 32)
    return ClassifyByVectors<part>(wide, bytes, text.size());
  int8_t padded[16] = {};
  if (text.size() < 16) {
    std::copy_n(bytes, text.size(), padded);
    bytes = padded;
  }
  return ClassifyByVectors<part>(narrow, bytes,
                                 std::max<size_t>(text.size(), 16));
#endif
}

HWY_INLINE size_t SchemeLength(std::string_view url) {
  if (url.size() < 8) return 0;
  const auto start = LoadFixed<uint64_t>(url.data());
  const bool is_https = start == LoadFixed<uint64_t>("https://");
  const bool is_http = start << 8 == LoadFixed<uint64_t>("http://") << 8;
  return is_https * 8 + is_http * 7;
}

HWY_INLINE bool IsDigit(char c) { return static_cast<uint8_t>(c - '0') < 10; }

HWY_INLINE QuickHost FindHost(std::string_view url) {
  const ByteBits bits = ClassifyWindow<Part::kHost>(url);
  const size_t begin = SchemeLength(url);
  const uint64_t first = uint64_t{1} << begin;
  // The carry runs through the host and stops on the byte after it.
  const uint64_t stop = (bits.plain + first) & ~bits.plain;
  const uint64_t dots = bits.dots & (stop - first);
  const bool has_empty_label = ((dots << 1 | first) & (dots | stop)) != 0;
  if (stop == 0 || dots == 0 || has_empty_label) return {};

  const size_t end = std::countr_zero(stop);
  size_t tail = end;
  if (((bits.slashes & stop) == 0) & (end != url.size())) {
    if (url[tail] == ':') {
      while (++tail < std::min(url.size(), kWindow) && IsDigit(url[tail])) {
      }
      if (tail == end + 1) return {};
    }
    if (tail < url.size() && url[tail] != '/' && url[tail] != '?' &&
        url[tail] != '#') {
      return {};
    }
  }
  return {dots, static_cast<uint8_t>(begin), static_cast<uint8_t>(end),
          static_cast<uint8_t>(tail), IsDigit(url[std::bit_width(dots)])};
}

template <Part part>
HWY_INLINE size_t CanonicalLength(std::string_view text) {
  // Windows overlap by a byte, so that each pair of bytes is in one of them.
  for (size_t start = 0;; start += kWindow - 1) {
    const ByteBits bits = ClassifyWindow<part>(text.substr(start));
    uint64_t stops = ~bits.plain;
    if (part == Part::kPath) {
      stops |= bits.slashes << 1 & (bits.slashes | bits.dots);
    }
    if (stops != 0) return start + std::countr_zero(stops);
  }
}

QuickHost OneHost(std::string_view url) { return FindHost(url); }

void ManyHosts(std::span<const std::string_view> urls,
               std::span<QuickHost> hosts) {
  for (size_t i = 0; i < urls.size(); ++i) hosts[i] = FindHost(urls[i]);
}

size_t PathLength(std::string_view text) {
  return CanonicalLength<Part::kPath>(text);
}

size_t QueryLength(std::string_view text) {
  return CanonicalLength<Part::kQuery>(text);
}

}  // namespace
}  // namespace urlsieve::url::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace urlsieve::url {

HWY_EXPORT(OneHost);
HWY_EXPORT(ManyHosts);
HWY_EXPORT(PathLength);
HWY_EXPORT(QueryLength);

QuickHost FindQuickHost(std::string_view url) {
  return HWY_DYNAMIC_DISPATCH(OneHost)(url);
}

void FindQuickHosts(std::span<const std::string_view> urls,
                    std::span<QuickHost> hosts) {
  HWY_DYNAMIC_DISPATCH(ManyHosts)(urls, hosts);
}

size_t CanonicalPathLength(std::string_view text) {
  return HWY_DYNAMIC_DISPATCH(PathLength)(text);
}

size_t CanonicalQueryLength(std::string_view text) {
  return HWY_DYNAMIC_DISPATCH(QueryLength)(text);
}

}  // namespace urlsieve::url
#endif  // HWY_ONCE
