#include "filter/murmur_probes.h"

#include <murmurhash.h>

#include <bit>

#include "filter/bit_array.h"

namespace urlsieve::filter_internal {
namespace {

uint32_t Position(const Probes& probes, std::string_view key, uint32_t i) {
  uint32_t hash = 0;
  lmmh_x86_32(key.data(), key.size(), kFirstSeed + i, &hash);
  const int64_t modulus = probes.modulus;
  const int64_t remainder = static_cast<int32_t>(hash) % modulus;
  return i * probes.stride + (remainder < 0 ? remainder + modulus : remainder);
}

}  // namespace

Probes::Probes(int count, uint32_t span, bool sliced)
    : hashes(count),
      modulus(span),
      stride(sliced ? span : 0),
      shift(31 + std::bit_width(span - 1)),
      reciprocal(((uint64_t{1} << shift) + span - 1) / span) {}

bool TestKey(const Probes& probes, const char* array, std::string_view key) {
  for (uint32_t i = 0; i < probes.hashes; ++i) {
    if (!TestBit(array, Position(probes, key, i))) return false;
  }
  return true;
}

void TestKeys(const Probes& probes, const char* array,
              std::span<const std::string_view> keys, bool* answers) {
  for (std::string_view key : keys) *answers++ = TestKey(probes, array, key);
}

void SetKeys(const Probes& probes, char* array,
             std::span<const std::string_view> keys) {
  for (std::string_view key : keys) {
    for (uint32_t i = 0; i < probes.hashes; ++i) {
      SetBit(array, Position(probes, key, i));
    }
  }
}

}  // namespace urlsieve::filter_internal
