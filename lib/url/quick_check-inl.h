// The kernels of quick_check.h, compiled for each Highway target, for callers
// that have dispatched already.
#if defined(URLSIEVE_URL_QUICK_CHECK_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef URLSIEVE_URL_QUICK_CHECK_INL_H_
#undef URLSIEVE_URL_QUICK_CHECK_INL_H_
#else
#define URLSIEVE_URL_QUICK_CHECK_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>

#include "base/bytes.h"
#include "url/quick_check.h"

HWY_BEFORE_NAMESPACE();
namespace urlsieve::url::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kWindow = 64;

// Bit i describes byte i of a window. Past the text, no byte is plain.
struct ByteBits {
  uint64_t plain;
  uint64_t dots;
  uint64_t slashes;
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
  ByteBits bits{};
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
  ByteBits bits{};
  Classify<part>(d, hn::MaskedLoad(inside, d, bytes), 0, bits);
  return bits;
#else
  const hn::CappedTag<int8_t, 32> wide;
  const hn::CappedTag<int8_t, 16> narrow;
  if (text.size() >= 32) {
    return ClassifyByVectors<part>(wide, bytes, text.size());
  }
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

// Where the tail starts, for a host that ends at `end`; or 0 if what follows
// the host is neither a tail nor a port and a tail.
inline size_t FindTail(std::string_view url, size_t end) {
  size_t tail = end;
  if (url[end] == ':') {
    const size_t limit = std::min(url.size(), kWindow + 8);
    for (++tail; tail < limit && IsDigit(url[tail]);) ++tail;
    if (tail == end + 1) return 0;
  }
  const char next = tail < url.size() ? url[tail] : '/';
  return next == '/' || next == '?' || next == '#' ? tail : 0;
}

HWY_INLINE ByteBits ClassifyHost(std::string_view url) {
  return ClassifyWindow<Part::kHost>(url);
}

HWY_INLINE QuickHost FindHost(std::string_view url, const ByteBits& bits) {
  const size_t begin = SchemeLength(url);
  const uint64_t first = uint64_t{1} << begin;
  // The carry runs through the host and stops on the byte after it.
  const uint64_t stop = (bits.plain + first) & ~bits.plain;
  const uint64_t dots = bits.dots & (stop - first);
  const uint64_t empty_labels = (dots << 1 | first) & (dots | stop);
  if (stop == 0 || dots == 0 || empty_labels != 0) [[unlikely]] {
    return {};
  }

  const size_t end = std::countr_zero(stop);
  size_t tail = end;
  // One test, since whether a slash follows is hard to predict.
  if (((~bits.slashes >> end & 1) * (url.size() - end)) != 0) [[unlikely]] {
    tail = FindTail(url, end);
    if (tail == 0) return {};
  }
  return {dots, static_cast<uint16_t>(begin), static_cast<uint16_t>(end),
          static_cast<uint16_t>(tail), IsDigit(url[std::bit_width(dots)])};
}

}  // namespace urlsieve::url::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // URLSIEVE_URL_QUICK_CHECK_INL_H_
