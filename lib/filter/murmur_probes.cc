#include "filter/murmur_probes.h"

#include <murmurhash.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "filter/bit_array.h"

// SVE's vectors cannot be held in arrays, and SSSE3 cannot multiply lanes.
#define HWY_DISABLED_TARGETS \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filter/murmur_probes.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "filter/murmur_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace urlsieve::filter_internal::HWY_NAMESPACE {

using Keys = std::span<const std::string_view>;

#if HWY_TARGET == HWY_SCALAR

uint32_t Position(const Probes& probes, std::string_view key, uint32_t i) {
  uint32_t hash = 0;
  lmmh_x86_32(key.data(), key.size(), probes.seeds[i], &hash);
  const int64_t modulus = probes.modulus;
  const int64_t remainder = static_cast<int32_t>(hash) % modulus;
  return probes.slices[i] + (remainder < 0 ? remainder + modulus : remainder);
}

bool TestKey(const Probes& probes, const char* array, std::string_view key) {
  for (uint32_t i = 0; i < probes.hashes; ++i) {
    if (!TestBit(array, Position(probes, key, i))) return false;
  }
  return true;
}

void TestKeys(const Probes& probes, const char* array, Keys keys,
              bool* answers) {
  for (std::string_view key : keys) {
    *answers++ = HWY_NAMESPACE::TestKey(probes, array, key);
  }
}

void SetKeys(const Probes& probes, char* array, Keys keys) {
  for (std::string_view key : keys) {
    for (uint32_t i = 0; i < probes.hashes; ++i) {
      SetBit(array, Position(probes, key, i));
    }
  }
}

#else

constexpr size_t kMaxKeys = BatchHashes::kMaxKeys;

// Fewer keys than this are quicker one at a time.
constexpr size_t kFewKeys = 6;

// The bits that one key's hashes pick, from hash `first` on.
HWY_INLINE hn::Vec<SeedTag> LocateKey(const Probes& probes,
                                      std::string_view key, uint32_t first) {
  const SeedTag d;
  const auto hashes =
      HashOneKey(key, hn::LoadU(d, probes.seeds.data() + first));
  return Remainder(probes, hashes, hn::LoadU(d, probes.slices.data() + first));
}

// The bits that hashes `first` to `first + count` pick for each of `keys`.
using Positions = uint32_t[BatchHashes::kMaxSeeds][kMaxKeys];
HWY_NOINLINE void LocateKeys(const Probes& HWY_RESTRICT probes, Keys keys,
                             uint32_t first, uint32_t count,
                             Positions& positions) {
  const KeyTag d;
  const BatchHashes hashes(keys, probes.seeds[first], count);
  for (uint32_t h = 0; h < count; ++h) {
    const auto slice = hn::Set(d, probes.slices[first + h]);
    for (size_t i = 0; i < keys.size(); i += kKeyLanes) {
      hn::Store(Remainder(probes, hashes.Get(h, i), slice), d,
                &positions[h][i]);
    }
  }
}

// Leaves the bit at each position in the lowest bit of its lane.
template <class V>
HWY_INLINE V GatherBits(const char* array, V positions) {
  const hn::DFromV<V> d;
  const hn::RebindToSigned<decltype(d)> signed_d;
  const V words =
      hn::GatherIndex(d, reinterpret_cast<const uint32_t*>(array),
                      hn::BitCast(signed_d, hn::ShiftRight<5>(positions)));
  // The words are little-endian, and each byte's bits run from the top.
  return hn::Shr(words,
                 hn::And(hn::Xor(positions, hn::Set(d, 7)), hn::Set(d, 31)));
}

HWY_INLINE bool TestHashes(const Probes& probes, const char* array,
                           std::string_view key, uint32_t first) {
  const SeedTag d;
  const auto bits = GatherBits(array, LocateKey(probes, key, first));
  return hn::AllTrue(d, hn::TestBit(bits, hn::Set(d, 1)));
}

HWY_NOINLINE bool TestHashesFrom(const Probes& probes, const char* array,
                                 std::string_view key, uint32_t first) {
  for (; first + kSeedLanes < probes.hashes; first += kSeedLanes) {
    if (!TestHashes(probes, array, key, first)) return false;
  }
  return TestHashes(probes, array, key, first);
}

bool TestKey(const Probes& probes, const char* array, std::string_view key) {
  return probes.hashes <= kSeedLanes ? TestHashes(probes, array, key, 0)
                                     : TestHashesFrom(probes, array, key, 0);
}

// Sets passed[i] to whether keys[i] passes `count` hashes from `first` on.
HWY_INLINE void Sift(const Probes& probes, const char* array, Keys keys,
                     uint32_t first, uint32_t count, uint32_t* passed) {
  const KeyTag d;
  HWY_ALIGN Positions positions;
  LocateKeys(probes, keys, first, count, positions);
  for (size_t i = 0; i < keys.size(); i += kKeyLanes) {
    auto all = hn::Set(d, 1);
    for (uint32_t h = 0; h < count; ++h) {
      all = hn::And(all, GatherBits(array, hn::Load(d, &positions[h][i])));
    }
    hn::Store(all, d, passed + i);
  }
}

// Works in rounds: the first turns away most absent keys, at little cost.
void TestSomeKeys(const Probes& probes, const char* array, Keys keys,
                  bool* answers) {
  constexpr uint32_t kFirstRoundHashes = 2;
  constexpr uint32_t kLaterRoundHashes = 5;
  HWY_ALIGN uint32_t passed[kMaxKeys];
  uint32_t places[kMaxKeys];  // Where each of `left` is in `keys`.
  union Survivors {
    Survivors() {}  // Leaves them unset: clearing would slow a small batch.
    std::string_view keys[kMaxKeys];
  } survivors;
  std::fill_n(answers, keys.size(), false);
  std::iota(places, places + keys.size(), 0);
  Keys left = keys;
  uint32_t first = 0;
  while (first < probes.hashes && left.size() >= kFewKeys) {
    const uint32_t count =
        std::min(first == 0 ? kFirstRoundHashes : kLaterRoundHashes,
                 probes.hashes - first);
    Sift(probes, array, left, first, count, passed);
    size_t kept = 0;
    for (size_t i = 0; i < left.size(); ++i) {
      places[kept] = places[i];
      kept += passed[i];
    }
    for (size_t i = 0; i < kept; ++i) survivors.keys[i] = keys[places[i]];
    left = Keys(survivors.keys, kept);
    first += count;
  }
  for (size_t i = 0; i < left.size(); ++i) {
    answers[places[i]] =
        first == probes.hashes || TestHashesFrom(probes, array, left[i], first);
  }
}

void SetSomeKeys(const Probes& probes, char* array, Keys keys) {
  HWY_ALIGN Positions positions;
  for (uint32_t first = 0; first < probes.hashes;) {
    const uint32_t count =
        std::min(BatchHashes::kMaxSeeds, probes.hashes - first);
    LocateKeys(probes, keys, first, count, positions);
    for (uint32_t h = 0; h < count; ++h) {
      for (size_t i = 0; i < keys.size(); ++i) SetBit(array, positions[h][i]);
    }
    first += count;
  }
}

void SetKey(const Probes& probes, char* array, std::string_view key) {
  HWY_ALIGN uint32_t positions[kMaxFilterHashes];
  const uint32_t hashes = probes.hashes;
  for (uint32_t first = 0; first < hashes; first += kSeedLanes) {
    hn::Store(LocateKey(probes, key, first), SeedTag(), positions + first);
  }
  for (uint32_t h = 0; h < hashes; ++h) SetBit(array, positions[h]);
}

void TestKeys(const Probes& probes, const char* array, Keys keys,
              bool* answers) {
  for (size_t done = 0; done < keys.size(); done += kMaxKeys) {
    TestSomeKeys(probes, array,
                 keys.subspan(done, std::min(kMaxKeys, keys.size() - done)),
                 answers + done);
  }
}

void SetKeys(const Probes& probes, char* array, Keys keys) {
  while (keys.size() >= kFewKeys) {
    const size_t count = std::min(kMaxKeys, keys.size());
    SetSomeKeys(probes, array, keys.first(count));
    keys = keys.subspan(count);
  }
  for (const std::string_view key : keys) SetKey(probes, array, key);
}

#endif

}  // namespace urlsieve::filter_internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace urlsieve::filter_internal {

HWY_EXPORT(TestKey);
HWY_EXPORT(TestKeys);
HWY_EXPORT(SetKeys);

Probes::Probes(int count, uint32_t span, bool sliced)
    : hashes(count),
      modulus(span),
      shift(31 + std::bit_width(span - 1)),
      reciprocal(((uint64_t{1} << shift) + span - 1) / span) {
  constexpr uint32_t kFirstSeed = 41;
  for (uint32_t i = 0; i < seeds.size(); ++i) {
    const uint32_t hash = std::min(i, hashes - 1);
    seeds[i] = kFirstSeed + hash;
    slices[i] = sliced ? span * hash : 0;
  }
}

bool TestKey(const Probes& probes, const char* array, std::string_view key) {
  return HWY_DYNAMIC_DISPATCH(TestKey)(probes, array, key);
}

void TestKeys(const Probes& probes, const char* array,
              std::span<const std::string_view> keys, bool* answers) {
  HWY_DYNAMIC_DISPATCH(TestKeys)(probes, array, keys, answers);
}

void SetKeys(const Probes& probes, char* array,
             std::span<const std::string_view> keys) {
  HWY_DYNAMIC_DISPATCH(SetKeys)(probes, array, keys);
}

}  // namespace urlsieve::filter_internal
#endif  // HWY_ONCE
