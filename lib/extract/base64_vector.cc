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

void Translate(int8_t* digits, size_t count) {
  const hn::CappedTag<int8_t, kBase64Slack / 4> d;
  for (size_t at = 0; at < count; at += hn::Lanes(d)) {
    const auto digit = hn::LoadU(d, digits + at);
    // In the order of ASCII: + and -, /, 0 to 9, A to Z, _, a to z.
    auto value = hn::Set(d, 62);
    value =
        hn::IfThenElse(hn::Eq(digit, hn::Set(d, '/')), hn::Set(d, 63), value);
    value = hn::IfThenElse(hn::Gt(digit, hn::Set(d, '/')),
                           hn::Add(digit, hn::Set(d, 52 - '0')), value);
    value = hn::IfThenElse(hn::Gt(digit, hn::Set(d, '9')),
                           hn::Sub(digit, hn::Set(d, 'A')), value);
    value =
        hn::IfThenElse(hn::Eq(digit, hn::Set(d, '_')), hn::Set(d, 63), value);
    value = hn::IfThenElse(hn::Gt(digit, hn::Set(d, '_')),
                           hn::Sub(digit, hn::Set(d, 'a' - 26)), value);
    hn::StoreU(value, d, digits + at);
  }
}

void Pack(const uint8_t* values, size_t groups, uint8_t* bytes) {
  const hn::CappedTag<uint8_t, kBase64Slack / 4> d;
  for (size_t group = 0; group < groups; group += hn::Lanes(d)) {
    auto first = hn::Zero(d), second = first, third = first, fourth = first;
    hn::LoadInterleaved4(d, values + 4 * group, first, second, third, fourth);
    hn::StoreInterleaved3(
        hn::Or(hn::ShiftLeft<2>(first), hn::ShiftRight<4>(second)),
        hn::Or(hn::ShiftLeft<4>(second), hn::ShiftRight<2>(third)),
        hn::Or(hn::ShiftLeft<6>(third), fourth), d, bytes + 3 * group);
  }
}

}  // namespace urlsieve::extract::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace urlsieve::extract {

HWY_EXPORT(Translate);
HWY_EXPORT(Pack);

void DigitsToValues(char* digits, size_t count) {
  HWY_DYNAMIC_DISPATCH(Translate)(reinterpret_cast<int8_t*>(digits), count);
}

void ValuesToBytes(const char* values, size_t groups, char* bytes) {
  HWY_DYNAMIC_DISPATCH(Pack)(reinterpret_cast<const uint8_t*>(values), groups,
                             reinterpret_cast<uint8_t*>(bytes));
}

}  // namespace urlsieve::extract
#endif
