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
  const hn::RebindToSigned<Tag> d;
  const auto digit = hn::BitCast(d, digits);
  const auto above = [&](char bound, int8_t amount) HWY_ATTR {
    return hn::IfThenElseZero(hn::Gt(digit, hn::Set(d, bound)),
                              hn::Set(d, amount));
  };
  // In the order of ASCII: + and -, /, 0 to 9, A to Z, _, a to z.
  const auto shift =
      hn::Add(hn::Add(above('/', 52 - '0' - 16), above('9', -'A' - (52 - '0'))),
              hn::Add(above('Z', 33), above('_', -39)));
  return hn::BitCast(
      Tag(),
      hn::Add(hn::Add(hn::Max(digit, hn::Set(d, '.')), hn::Set(d, 16)), shift));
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
