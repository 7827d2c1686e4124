#include "filter/bit_array.h"

#include <bit>

#include "base/bytes.h"

namespace urlsieve::filter_internal {

uint64_t BitArray::Count(uint64_t begin, uint64_t end) const {
  uint64_t count = 0;
  for (; begin < end && begin % 64 != 0; ++begin) {
    count += TestBit(data(), begin);
  }
  for (; begin + 64 <= end; begin += 64) {
    count += std::popcount(LoadFixed<uint64_t>(data() + begin / 8));
  }
  for (; begin < end; ++begin) count += TestBit(data(), begin);
  return count;
}

}  // namespace urlsieve::filter_internal
