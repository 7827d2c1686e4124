// Tests and sets the bits that MurmurHash3 picks for a key, on the best vector
// instructions that this CPU has. Nothing here reads outside a key.
#ifndef URLSIEVE_FILTER_MURMUR_PROBES_H_
#define URLSIEVE_FILTER_MURMUR_PROBES_H_

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "urlsieve/filter.h"

namespace urlsieve::filter_internal {

// Hash i picks bit slices[i] + (hash mod modulus), where the hash is read as a
// signed number and the remainder is never negative.
struct Probes {
  // `span` becomes the modulus, and is from 1 to 2^31.
  Probes(int count, uint32_t span, bool sliced);

  uint32_t hashes;
  uint32_t modulus;
  // For x below 2^31, x / modulus is (x * reciprocal) >> shift.
  int shift;
  uint32_t reciprocal;
  // Each hash's seed and first bit. The last hash is repeated to the end, so
  // that a vector's spare lanes need no mask.
  std::array<uint32_t, kMaxFilterHashes + 8> seeds;
  std::array<uint32_t, kMaxFilterHashes + 8> slices;
};

// `array` is BitArray::data().
bool TestKey(const Probes& probes, const char* array, std::string_view key);
void TestKeys(const Probes& probes, const char* array,
              std::span<const std::string_view> keys, bool* answers);
void SetKeys(const Probes& probes, char* array,
             std::span<const std::string_view> keys);

}  // namespace urlsieve::filter_internal

#endif  // URLSIEVE_FILTER_MURMUR_PROBES_H_
