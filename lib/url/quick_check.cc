#include "url/quick_check.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "url/quick_check.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file once for each target.
#include <hwy/highway.h>

#include "url/quick_check-inl.h"

HWY_BEFORE_NAMESPACE();
namespace urlsieve::url::HWY_NAMESPACE {
namespace {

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

constinit const std::array<RepeatedByte, 256> kRepeatedBytes = [] {
  std::array<RepeatedByte, 256> all{};
  for (size_t i = 0; i < all.size(); ++i)
    all[i].bytes.fill(static_cast<int8_t>(i));
  return all;
}();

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
