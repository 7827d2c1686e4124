#include "filter/ribbon_probes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filter/ribbon_probes.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace urlsieve::filter_internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Bit i says whether column first + i disagrees with the fingerprint. The bits
// of columns that the block lacks are junk.
HWY_INLINE uint32_t CheckEightColumns(const RibbonProbe& probe, size_t first) {
  const hn::CappedTag<uint64_t, 8> d;
  const auto* words = reinterpret_cast<const uint64_t*>(probe.block) + first;
  uint32_t sums = 0;
  for (size_t i = 0; i < 8; i += hn::Lanes(d)) {
    const auto picked =
        hn::Xor(hn::And(hn::LoadU(d, words + i), hn::Set(d, probe.in_block)),
                hn::And(hn::LoadU(d, words + i + probe.columns),
                        hn::Set(d, probe.in_next_block)));
    uint8_t odd[8];
    hn::StoreMaskBits(
        d, hn::TestBit(hn::PopulationCount(picked), hn::Set(d, 1)), odd);
    sums |= odd[0] << i;
  }
  return (sums ^ probe.fingerprint >> first) & 0xFF;
}

void TestRibbonProbes(std::span<const RibbonProbe> probes, bool* answers) {
  for (const RibbonProbe& probe : probes) {
    const uint64_t real = (uint64_t{1} << probe.columns) - 1;
    uint64_t wrong = real & CheckEightColumns(probe, 0);
    for (size_t first = 8; first < probe.columns && wrong == 0; first += 8) {
      wrong = real & (CheckEightColumns(probe, first) << first);
    }
    *answers++ = wrong == 0;
  }
}

}  // namespace urlsieve::filter_internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace urlsieve::filter_internal {

HWY_EXPORT(TestRibbonProbes);

void TestRibbonProbes(std::span<const RibbonProbe> probes, bool* answers) {
  HWY_DYNAMIC_DISPATCH(TestRibbonProbes)(probes, answers);
}

}  // namespace urlsieve::filter_internal
#endif  // HWY_ONCE
