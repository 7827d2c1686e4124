#include "url/quick_check.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "url/quick_check.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file once for each target.
#include <hwy/highway.h>

#include "url/quick_check-inl.h"

HWY_BEFORE_NAMESPACE();
namespace urlsieve::url::HWY_NAMESPACE {
namespace {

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

QuickHost OneHost(std::string_view url) {
  return FindHost(url, ClassifyHost(url));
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

HWY_EXPORT(PathLength);
HWY_EXPORT(QueryLength);

QuickHost FindQuickHost(std::string_view url) {
  return HWY_DYNAMIC_DISPATCH(OneHost)(url);
}

size_t CanonicalPathLength(std::string_view text) {
  return HWY_DYNAMIC_DISPATCH(PathLength)(text);
}

size_t CanonicalQueryLength(std::string_view text) {
  return HWY_DYNAMIC_DISPATCH(QueryLength)(text);
}

}  // namespace urlsieve::url
#endif  // HWY_ONCE
