// Tests and sets the bits that MurmurHash3 picks for a key, on the best vector
// instructions that this CPU has. Nothing here reads outside a key.
#ifndef URLSIEVE_FILTER_MURMUR_PROBES_H_
#define URLSIEVE_FILTER_MURMUR_PROBES_H_

#include <cstdint>
#include <span>
#include <string_view>

namespace urlsieve::filter_internal {

inline constexpr uint32_t kFirstSeed = 41;

// Hash i picks bit i * stride + (hash mod modulus). Its seed is kFirstSeed + i,
// it is read as a signed number, and the remainder is never negative.
struct Probes {
  // `span` becomes the modulus, and is from 1 to 2^31.
  Probes(int count, uint32_t span, bool sliced);

  uint32_t hashes;
  uint32_t modulus;
  uint32_t stride;
  // For x below 2^31, x / modulus is (x * reciprocal) >> shift.
  int shift;
  uint32_t reciprocal;
};

// `array` is BitArray::data().
bool TestKey(const Probes& probes, const char* array, std::string_view key);
void TestKeys(const Probes& probes, const char* array,
              std::span<const std::string_view> keys, bool* answers);
void SetKeys(const Probes& probes, char* array,
             std::span<const std::string_view> keys);

}  // namespace urlsieve::filter_internal

#endif  // URLSIEVE_FILTER_MURMUR_PROBES_H_
