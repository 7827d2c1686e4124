// Checks keys' equations against a ribbon's solution, a column in each lane.
#ifndef URLSIEVE_FILTER_RIBBON_PROBES_H_
#define URLSIEVE_FILTER_RIBBON_PROBES_H_

#include <cstddef>
#include <cstdint>
#include <span>

namespace urlsieve::filter_internal {

// Whole vectors are read, up to this many bytes past the last block.
inline constexpr size_t kRibbonSlack = 256;

// An equation, cut in two where its first block ends.
struct RibbonProbe {
  const char* block;  // Its `columns` words, and then the next block's.
  uint64_t in_block;  // The coefficients.
  uint64_t in_next_block;
  uint32_t fingerprint;
  uint32_t columns;
};

void TestRibbonProbes(std::span<const RibbonProbe> probes, bool* answers);

}  // namespace urlsieve::filter_internal

#endif  // URLSIEVE_FILTER_RIBBON_PROBES_H_
