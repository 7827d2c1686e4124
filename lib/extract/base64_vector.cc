#include "extract/base64_vector.h"

#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "extract/base64_vector.cc"
#include "hwy/foreach_target.h"
// After foreach_target.h, which includes this file once for each target.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace urlsieve::extract::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<uint8_t, kBase64Slack / 4>;

// The six bits of each digit, of either alphabet.
HWY_INLINE hn::Vec<Tag> ValuesOf(hn::Vec<Tag> digits) {
  // What to add, by the high half of a digit. The maximum makes + and - the
  // byte before the slash.
  alignas(16) static constexpr uint8_t kSteps[16] = {
      0,         0,         62 - '.',       52 - '0',
      256 - 'A', 256 - 'A', 256 + 26 - 'a', 256 + 26 - 'a'};
  const Tag d;
  const auto row = hn::ShiftRight<4>(digits);
#if HWY_TARGET == HWY_SCALAR
  const auto step = hn::Set(d, kSteps[hn::GetLane(row)]);
#else
  const auto step = hn::TableLookupBytes(hn::LoadDup128(d, kSteps), row);
#endif
  return hn::IfThenElse(hn::Eq(digits, hn::Set(d, '_')), hn::Set(d, 63),
                        hn::Add(hn::Max(digits, hn::Set(d, '.')), step));
}

void Decode(const uint8_t* digits, size_t groups, uint8_t* bytes) {
  const Tag d;
  for (size_t group = 0; group < groups; group += hn::Lanes(d)) {
    auto first = hn::Zero(d), second = first, third = first, fourth = first;
    hn::LoadInterleaved4(d, digits + 4 * group, first, second, third, fourth);
    second = ValuesOf(second);
    third = ValuesOf(third);
    hn::StoreInterleaved3(
        hn::Or(hn::ShiftLeft<2>(ValuesOf(first)), hn::ShiftRight<4>(second)),
        hn::Or(hn::ShiftLeft<4>(second), hn::ShiftRight<2>(third)),
        hn::Or(hn::ShiftLeft<6>(third), ValuesOf(fourth)), d,
        bytes + 3 * group);
  }
}

}  // namespace urlsieve::extract::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace urlsieve::extract {

HWY_EXPORT(Decode);

void DigitsToBytes(const char* digits, size_t groups, char* bytes) {
  HWY_DYNAMIC_DISPATCH(Decode)(reinterpret_cast<const uint8_t*>(digits), groups,
                               reinterpret_cast<uint8_t*>(bytes));
}

}  // namespace urlsieve::extract
#endif
