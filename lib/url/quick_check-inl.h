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
#include <array>
#include <bit>
#include <cstring>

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
HWY_INLINE hn::Vec<D> Repeated(D d, uint8_t byte) {
  if constexpr (hn::MaxLanes(D()) > sizeof(RepeatedByte)) {
    return hn::Set(d, static_cast<int8_t>(byte));
  } else {
    return hn::Load(d, kRepeatedBytes[byte].bytes.data());
  }
}

template <class D>
HWY_INLINE auto Is(D d, hn::Vec<D> bytes, char c) {
  return hn::Eq(bytes, Repeated(d, c));
}

// Lanes are signed. The sum moves the range to the top of them.
template <class D>
HWY_INLINE auto Between(D d, hn::Vec<D> bytes, char low, char high) {
  return hn::Gt(hn::Add(bytes, Repeated(d, 127 - high)),
                Repeated(d, 126 - high + low));
}

enum class Part { kHost, kPath, kQuery };

template <Part part, class D>
HWY_INLINE auto IsPlain(D d, hn::Vec<D> bytes) {
  if constexpr (part == Part::kHost) {
    return hn::Or(hn::Or(Between(d, bytes, 'a', 'z'), Is(d, bytes, '_')),
                  hn::AndNot(Is(d, bytes, '/'), Between(d, bytes, '-', '9')));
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

// `size` is 16 or more. Loads that would overrun it overlap instead, since a
// branch on it would be mispredicted.
template <Part part>
HWY_INLINE ByteBits ClassifyLong(const int8_t* text, size_t size) {
  const hn::CappedTag<int8_t, 16> narrow;
  ByteBits bits{};
#if HWY_MAX_BYTES == 32 && !HWY_HAVE_SCALABLE
  // A window on these moves bytes down, and brings in zeros.
  static constexpr auto kMoves = [] {
    std::array<int8_t, 32> moves{};
    for (int i = 0; i < 16; ++i) moves[i] = i, moves[i + 16] = -1;
    return moves;
  }();
  const hn::Full256<int8_t> wide;
  const size_t middle = std::min<size_t>(16, size - 16);
  const auto second =
      hn::TableLookupBytesOr0(hn::LoadU(narrow, text + middle),
                              hn::LoadU(narrow, &kMoves[16 - middle]));
  Classify<part>(wide, hn::Combine(wide, second, hn::LoadU(narrow, text)), 0,
                 bits);
  // A text that has ended by then is followed by control bytes.
  const size_t offset = std::min<size_t>(32, size - 32);
  const int8_t* const rest =
      size < 32 ? reinterpret_cast<const int8_t*>(&kRepeatedBytes) : text;
  Classify<part>(wide, hn::LoadU(wide, rest + offset), offset, bits);
#else
  for (size_t i = 0; i < kWindow; i += hn::Lanes(narrow)) {
    const size_t offset = std::min(i, size - hn::Lanes(narrow));
    Classify<part>(narrow, hn::LoadU(narrow, text + offset), offset, bits);
  }
#endif
  return bits;
}

// Copies fewer than 16 bytes, in pieces of fixed sizes.
HWY_INLINE void CopyShort(std::string_view text, char* out) {
  const auto copy_ends = [&](size_t piece) {
    const size_t last = text.size() - piece;
    std::memcpy(out, text.data(), piece);
    std::memcpy(out + last, text.data() + last, piece);
  };
  if (text.size() >= 8) return copy_ends(8);
  if (text.size() >= 4) return copy_ends(4);
  std::ranges::copy(text, out);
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
  if (text.size() >= 16) [[likely]]
    return ClassifyLong<part>(bytes, text.size());
  int8_t padded[16] = {};
  CopyShort(text, reinterpret_cast<char*>(padded));
  return ClassifyLong<part>(padded, sizeof padded);
#endif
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

HWY_INLINE size_t SchemeLength(std::string_view url) {
  if (url.size() < 8) [[unlikely]]
    return 0;
  const auto start = LoadFixed<uint64_t>(url.data());
  const size_t is_https = start == LoadFixed<uint64_t>("https://");
  const size_t is_http = start << 8 == LoadFixed<uint64_t>("http://") << 8;
  return (is_https + is_http) * 8 - is_http;
}

// `bits` is not zero.
HWY_INLINE size_t HighestBit(uint64_t bits) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
  // Highway checks for this instruction, but leaves the compiler to use BSR,
  // which takes AMD's processors eight steps.
  asm("lzcnt %0, %0" : "+r"(bits) : : "cc");
  return bits ^ 63;
#else
  return std::countl_zero(bits) ^ 63;
#endif
}

HWY_INLINE bool IsDigit(char c) { return static_cast<uint8_t>(c - '0') < 10; }

// Where the tail starts, for a host that ends at `end`; or 0 if what follows
// the host is neither a tail nor a port and a tail.
HWY_INLINE size_t FindTail(std::string_view url, size_t end) {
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
  // The carry runs through the host and stops on the byte after it, or on the
  // last of the window.
  const uint64_t plain = bits.plain << 1 >> 1;
  const uint64_t stop = (plain + first) & ~plain;
  const uint64_t dots = bits.dots & (stop - first);
  const uint64_t labels = dots << 1 | first;
  const uint64_t empty_labels = labels & (dots | stop);
  const uint64_t one_label = (dots - 1) & stop;
  if ((empty_labels | one_label) != 0) [[unlikely]]
    return {};

  const size_t end = std::countr_zero(stop);
  size_t tail = end;
  // One test, since whether a slash follows is hard to predict.
  const bool goes_on = end < url.size();
  if ((url[end - 1 + goes_on] != '/') & goes_on) [[unlikely]] {
    tail = FindTail(url, end);
    if (tail == 0) return {};
  }
  const size_t last_label = HighestBit(labels);
  return {dots, labels, begin, last_label, end, tail, IsDigit(url[last_label])};
}

}  // namespace urlsieve::url::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // URLSIEVE_URL_QUICK_CHECK_INL_H_
