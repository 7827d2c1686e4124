// MurmurHash3 x86_32 in vector lanes, two ways: a seed in each lane for one
// key, and a key in each lane for a batch. Neither branches on the length of a
// short key. Compiled once for each Highway target of four lanes or more.
#if defined(URLSIEVE_FILTER_MURMUR_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef URLSIEVE_FILTER_MURMUR_LANES_INL_H_
#undef URLSIEVE_FILTER_MURMUR_LANES_INL_H_
#else
#define URLSIEVE_FILTER_MURMUR_LANES_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/bytes.h"
#include "filter/murmur_probes.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace urlsieve::filter_internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Keys are read a chunk at a time, padded with zeros. A word of zeros scrambles
// to zero, so the padding leaves a hash alone, and a key's last few bytes need
// no code of their own.
inline constexpr size_t kChunkWords = 8;
inline constexpr size_t kChunkBytes = 4 * kChunkWords;

using SeedTag = hn::CappedTag<uint32_t, kChunkWords>;
using KeyTag = hn::CappedTag<uint32_t, 2 * kChunkWords>;
inline constexpr size_t kSeedLanes = hn::MaxLanes(SeedTag());
inline constexpr size_t kKeyLanes = hn::MaxLanes(KeyTag());

using Chunk = hn::Vec<KeyTag>[kChunkWords];

template <class V>
HWY_INLINE V Times(V v, uint32_t factor) {
  return hn::Mul(v, hn::Set(hn::DFromV<V>(), factor));
}

inline constexpr uint32_t kScrambleBefore = 0xCC9E2D51;
inline constexpr uint32_t kScrambleAfter = 0x1B873593;

HWY_INLINE uint32_t Scramble(uint32_t word) {
  return std::rotl(word * kScrambleBefore, 15) * kScrambleAfter;
}

HWY_INLINE hn::Vec<KeyTag> Scramble(hn::Vec<KeyTag> words) {
  return Times(hn::RotateRight<32 - 15>(Times(words, kScrambleBefore)),
               kScrambleAfter);
}

// Follows the xor of each whole word.
template <class V>
HWY_INLINE V Stir(V state) {
  state = hn::RotateRight<32 - 13>(state);
  return hn::Add(hn::ShiftLeft<2>(state),
                 hn::Add(state, hn::Set(hn::DFromV<V>(), 0xE6546B64)));
}

template <class V>
HWY_INLINE V Finish(V state, V size) {
  state = hn::Xor(state, size);
  state = Times(hn::Xor(state, hn::ShiftRight<16>(state)), 0x85EBCA6B);
  state = Times(hn::Xor(state, hn::ShiftRight<13>(state)), 0xC2B2AE35);
  return hn::Xor(state, hn::ShiftRight<16>(state));
}

// `base` plus the signed `hash` modulo probes.modulus. For a negative h, the
// floor of h / m is ~(~h / m), and ~h is below 2^31.
template <class V>
HWY_INLINE V Remainder(const Probes& probes, V hash, V base) {
  const hn::DFromV<V> d;
  const hn::RebindToSigned<decltype(d)> signed_d;
  const hn::RepartitionToWide<decltype(d)> wide_d;
  const V sign =
      hn::BitCast(d, hn::BroadcastSignBit(hn::BitCast(signed_d, hash)));
  const V even = hn::Xor(hash, sign);
  const V odd = hn::BitCast(d, hn::ShiftRight<32>(hn::BitCast(wide_d, even)));
  const V reciprocal = hn::Set(d, probes.reciprocal);
  const V quotient = hn::BitCast(
      d, hn::Or(hn::ShiftRightSame(hn::MulEven(even, reciprocal), probes.shift),
                hn::ShiftLeft<32>(hn::ShiftRightSame(
                    hn::MulEven(odd, reciprocal), probes.shift))));
  return hn::Sub(hn::Add(base, hash),
                 Times(hn::Xor(quotient, sign), probes.modulus));
}

// The hashes of one key, under each of `seeds`. A loop
// as long as the key beats a fixed number of steps, mispredicted or not.
HWY_INLINE hn::Vec<SeedTag> HashOneKey(std::string_view key,
                                       hn::Vec<SeedTag> seeds) {
  const SeedTag d;
  const uint32_t size = key.size();
  auto state = seeds;
  for (size_t at = 0; at + 4 <= size; at += 4) {
    const uint32_t word = Scramble(LoadFixed<uint32_t>(key.data() + at));
    state = Stir(hn::Xor(state, hn::Set(d, word)));
  }
  uint64_t tail = 0;
  if (HWY_LIKELY(size >= 4)) {
    tail = LoadFixed<uint32_t>(key.data() + size - 4);
    tail >>= 32 - size % 4 * 8;
  } else {
    for (size_t at = size; at-- > 0;) {
      tail = tail << 8 | static_cast<uint8_t>(key[at]);
    }
  }
  return Finish(state,
                hn::Set(d, size ^ Scramble(static_cast<uint32_t>(tail))));
}

// The kSeedLanes words of `key` from byte `offset` on, padded with zeros.
HWY_INLINE hn::Vec<SeedTag> LoadWords(std::string_view key, size_t offset) {
  const SeedTag d;
  const size_t key_size = static_cast<uint32_t>(key.size());
  const size_t begin = HWY_MIN(offset, key_size);
  const size_t size = HWY_MIN(offset + 4 * kSeedLanes, key_size) - begin;
  const char* bytes = key.data() + begin;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const hn::Repartition<uint8_t, SeedTag> byte_d;
  return hn::BitCast(d,
                     hn::MaskedLoad(hn::FirstN(byte_d, size % 64), byte_d,
                                    reinterpret_cast<const uint8_t*>(bytes)));
#else
#if HWY_TARGET == HWY_AVX2
  // Only whole words can be masked. The last four bytes, shifted, supply the
  // last word; a shift by more than 31, or by less than 0, gives zero.
  if (HWY_LIKELY(key_size >= 4)) {
    const hn::RebindToSigned<SeedTag> signed_d;
    const auto missing_bits =
        hn::Sub(hn::ShiftLeft<5>(hn::Iota(d, 1)), hn::Set(d, 8 * size));
    const auto before_last = hn::RebindMask(
        d, hn::Lt(hn::BitCast(signed_d, missing_bits), hn::Zero(signed_d)));
    return hn::Or(hn::MaskedLoad(before_last, d,
                                 reinterpret_cast<const uint32_t*>(bytes)),
                  hn::Shr(hn::Set(d, LoadFixed<uint32_t>(bytes + size - 4)),
                          missing_bits));
  }
#endif
  HWY_ALIGN uint32_t words[kSeedLanes] = {};
  std::copy_n(bytes, size, reinterpret_cast<char*>(words));
  return hn::Load(d, words);
#endif
}

// Scrambles a chunk of each of kKeyLanes keys: out[i] has word i of them all.
HWY_INLINE void LoadChunk(const std::string_view* keys, size_t offset,
                          Chunk& out) {
  const KeyTag d;
  Chunk rows;
  for (size_t i = 0; i < kChunkWords; ++i) {
#if HWY_MAX_BYTES > 32
    rows[i] = hn::Combine(d, LoadWords(keys[2 * i + 1], offset),
                          LoadWords(keys[2 * i], offset));
#else
    const size_t byte = 4 * kKeyLanes * i;
    rows[i] = LoadWords(keys[byte / kChunkBytes], offset + byte % kChunkBytes);
#endif
  }
  // Parting even from odd lanes three times over transposes rows of eight.
  const auto part = [&](const Chunk& from, Chunk& to) HWY_ATTR {
    for (size_t i = 0; i < 4; ++i) {
      to[i] = hn::ConcatEven(d, from[2 * i + 1], from[2 * i]);
      to[i + 4] = hn::ConcatOdd(d, from[2 * i + 1], from[2 * i]);
    }
  };
  Chunk columns;
  part(rows, columns);
  part(columns, rows);
  part(rows, columns);
  for (size_t i = 0; i < kChunkWords; ++i) out[i] = Scramble(columns[i]);
}

// The hashes of up to kMaxKeys keys under up to kMaxSeeds seeds. A group of
// kKeyLanes keys is one long chain of dependent steps, so each stage of the
// work visits all groups, which keeps the processor busy.
class BatchHashes {
 public:
  static constexpr size_t kMaxKeys = 256;
  static constexpr uint32_t kMaxSeeds = 8;

  BatchHashes(std::span<const std::string_view> keys, uint32_t first_seed,
              uint32_t seeds)
      : seeds_(seeds) {
    const KeyTag d;
    for (size_t i = 0; i < keys.size(); ++i) {
      sizes_[i] = keys[i].size();
      __builtin_prefetch(keys[i].data());
    }
    std::fill_n(sizes_ + keys.size(), kKeyLanes, 0);
    std::string_view padded[kKeyLanes];
    for (size_t first = 0; first < keys.size(); first += kKeyLanes) {
      const bool full = first + kKeyLanes <= keys.size();
      unfinished_[groups_++] = {full ? &keys[first] : padded, first};
      for (size_t i = 0; !full && i < kKeyLanes; ++i) {
        padded[i] = keys[std::min(first + i, keys.size() - 1)];
      }
      for (uint32_t s = 0; s < seeds; ++s) {
        hn::Store(hn::Set(d, first_seed + s), d, &states_[s][first]);
      }
    }
    Absorb(0);  // Apart, since most keys end here and it compiles to less.
    for (size_t at = kChunkBytes; groups_ > 0; at += kChunkBytes) Absorb(at);
  }

  // For the kKeyLanes keys from `first` on. Lanes past the last key are junk.
  HWY_INLINE hn::Vec<KeyTag> Get(uint32_t seed_index, size_t first) const {
    const KeyTag d;
    return Finish(hn::Load(d, &states_[seed_index][first]),
                  hn::Load(d, sizes_ + first));
  }

 private:
  static constexpr size_t kWordsAtOnce = 2;

  struct Group {
    const std::string_view* keys;
    size_t first;
  };

  HWY_INLINE void Absorb(size_t offset) {
    const KeyTag d;
    const size_t groups = groups_;
    Chunk chunks[kMaxKeys / kKeyLanes];
    for (size_t g = 0; g < groups; ++g) {
      LoadChunk(unfinished_[g].keys, offset, chunks[g]);
    }
    for (size_t word = 0; word < kChunkWords; word += kWordsAtOnce) {
      for (size_t g = 0; g < groups; ++g) {
        AbsorbWords(unfinished_[g].first, &chunks[g][word], offset + 4 * word);
      }
    }
    const auto end = hn::Set(d, HWY_MIN(offset + kChunkBytes, UINT32_MAX));
    size_t kept = 0;
    for (size_t g = 0; g < groups; ++g) {
      const Group group = unfinished_[g];
      unfinished_[kept] = group;
      kept += !hn::AllFalse(d, hn::Gt(hn::Load(d, sizes_ + group.first), end));
    }
    groups_ = kept;
  }

  HWY_INLINE void AbsorbWords(size_t first, const hn::Vec<KeyTag>* words,
                              uint32_t offset) {
    const KeyTag d;
    const auto sizes = hn::Load(d, sizes_ + first);
    hn::Mask<KeyTag> whole[kWordsAtOnce];
    for (size_t i = 0; i < kWordsAtOnce; ++i) {
      whole[i] = hn::Gt(sizes, hn::Set(d, offset + 4 * i + 3));
    }
    for (uint32_t s = 0, seeds = seeds_; s < seeds; ++s) {
      auto state = hn::Load(d, &states_[s][first]);
      for (size_t i = 0; i < kWordsAtOnce; ++i) {
        state = hn::Xor(state, words[i]);
        state = hn::IfThenElse(whole[i], Stir(state), state);
      }
      hn::Store(state, d, &states_[s][first]);
    }
  }

  HWY_ALIGN uint32_t states_[kMaxSeeds][kMaxKeys];
  HWY_ALIGN uint32_t sizes_[kMaxKeys + kKeyLanes];
  Group unfinished_[kMaxKeys / kKeyLanes];
  size_t groups_ = 0;
  uint32_t seeds_;
};

}  // namespace urlsieve::filter_internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif  // HWY_TARGET != HWY_SCALAR

#endif  // URLSIEVE_FILTER_MURMUR_LANES_INL_H_
