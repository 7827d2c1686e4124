// The vector code of prefilter.h and byte_sets.h.
#include "extract/prefilter.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "extract/anchors.h"
#include "hwy/cache_control.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "extract/prefilter.cc"
#include "hwy/foreach_target.h"
// After foreach_target.h, which includes this file once for each target.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace urlsieve::extract::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kBlock = 64;
constexpr size_t kPrefetchDistance = 2048;

using Tag = hn::CappedTag<uint8_t, kBlock>;
using Vector = hn::Vec<Tag>;

HWY_INLINE Vector Lookup(const ByteSets::Table& table, Vector index) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(Tag(), table[hn::GetLane(index)]);
#else
  return hn::TableLookupBytes(hn::Load(Tag(), table.data()), index);
#endif
}

HWY_INLINE Vector SetsOf(const ByteSets& sets, Vector bytes) {
  return hn::And(Lookup(sets.low, hn::And(bytes, hn::Set(Tag(), 15))),
                 Lookup(sets.high, hn::ShiftRight<4>(bytes)));
}

// The same for sets that hold only ASCII. An x86 looks at the low half of an
// index by itself, and gives zero if the top bit is set.
HWY_INLINE Vector AsciiSetsOf(const ByteSets& sets, Vector bytes) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  return hn::And(Lookup(sets.low, bytes),
                 Lookup(sets.high, hn::ShiftRight<4>(bytes)));
#else
  return SetsOf(sets, bytes);
#endif
}

HWY_INLINE uint64_t Bits(hn::Mask<Tag> mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(Tag(), mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

HWY_INLINE uint64_t NonZero(Vector lanes) {
  return Bits(hn::Ne(lanes, hn::Zero(Tag())));
}

// Each of the next few gives a bit for each byte of a block.
template <typename Test>
HWY_INLINE uint64_t BlockBits(const uint8_t* bytes, const Test& test) {
  uint64_t bits = 0;
  for (size_t at = 0; at < kBlock; at += hn::Lanes(Tag())) {
    bits |= test(bytes + at) << at;
  }
  return bits;
}

HWY_INLINE uint64_t Blends(const uint8_t* block) {
  return BlockBits(block, [](const uint8_t* bytes) HWY_ATTR {
    const auto& sets = kAnchorTables.blends;
    const Tag d;
    return NonZero(
        hn::And(hn::And(AsciiSetsOf(sets[0], hn::LoadU(d, bytes)),
                        AsciiSetsOf(sets[1], hn::LoadU(d, bytes + 1))),
                hn::And(SetsOf(sets[2], hn::LoadU(d, bytes + 2)),
                        SetsOf(sets[3], hn::LoadU(d, bytes + 3)))));
  });
}

HWY_INLINE uint64_t Digits(const uint8_t* block) {
  return BlockBits(block, [](const uint8_t* bytes) HWY_ATTR {
    return NonZero(AsciiSetsOf(kBase64Digits, hn::LoadU(Tag(), bytes)));
  });
}

HWY_INLINE uint64_t Capitals(const uint8_t* block) {
  return BlockBits(block, [](const uint8_t* bytes) HWY_ATTR {
    return NonZero(AsciiSetsOf(kCapitals, hn::LoadU(Tag(), bytes)));
  });
}

HWY_INLINE uint64_t Zeros(const uint8_t* block) {
  return BlockBits(block, [](const uint8_t* bytes) HWY_ATTR {
    return Bits(hn::Eq(hn::LoadU(Tag(), bytes), hn::Zero(Tag())));
  });
}

// Visible ASCII, followed by zero.
HWY_INLINE uint64_t Wide(const uint8_t* block) {
  return BlockBits(block, [](const uint8_t* bytes) HWY_ATTR {
    const Tag d;
    const hn::RebindToSigned<Tag> signed_d;
    const auto visible = hn::Gt(hn::BitCast(signed_d, hn::LoadU(d, bytes)),
                                hn::Set(signed_d, ' '));
    return Bits(hn::And(hn::RebindMask(d, visible),
                        hn::Eq(hn::LoadU(d, bytes + 1), hn::Zero(d))));
  });
}

// Whether a block is all digits, but for one line break.
HWY_INLINE bool IsAllBase64(const uint8_t* block, uint64_t digits) {
  const uint64_t others = ~digits;
  if ((others & ~((others & -others) * 3)) != 0) return false;
  return others == BlockBits(block, [](const uint8_t* bytes) HWY_ATTR {
           const Tag d;
           const Vector here = hn::LoadU(d, bytes);
           return Bits(hn::Or(hn::Eq(here, hn::Set(d, '\r')),
                              hn::Eq(here, hn::Set(d, '\n'))));
         });
}

// A quick test that most blocks fail: a long run that ends in this one covers
// an aligned row of sixteen bits.
HWY_INLINE bool HasSixteenInLine(uint64_t before, uint64_t bits) {
  constexpr uint64_t kOnes = 0x0001'0001'0001'0001;
  const uint64_t rows = bits << 16 | before >> 48;
  return ((~rows - kOnes) & rows & kOnes << 15) != 0;
}

// The bits that end a row of kCount set bits, kStride apart, which may begin
// in the block before.
template <int kCount, int kStride>
HWY_INLINE uint64_t RowEnds(uint64_t before, uint64_t bits) {
  static_assert(kCount * kStride <= 32);
  uint64_t straddling = bits << 32 | before >> 32;
  for (int span = kStride; span < kCount * kStride; span *= 2) {
    bits &= bits << span;
    straddling &= straddling << span;
  }
  return bits | straddling >> 32;
}

}  // namespace

void MarkAll(std::string_view input, Marks& marks) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(input.data());
  const size_t size = input.size();
  uint64_t* const text = marks.text.Reset(size);
  uint64_t* const base64 = marks.base64.Reset(size);
  uint64_t* const digits = marks.base64_digits.Reset(size);
  uint64_t* const utf16 = marks.utf16.Reset(size);
  uint64_t* const packed = marks.packed.Reset(size);
  // A block looks at the next, so the last few are read from a padded copy.
  const size_t tail = std::max(size / kBlock, size_t{1}) * kBlock - kBlock;
  uint8_t padded[3 * kBlock] = {};
  std::copy(bytes + tail, bytes + size, padded);
  const auto block_at = [&](size_t at) {
    return at < tail ? bytes + at : padded + (at - tail);
  };
  uint64_t next_digits = Digits(block_at(0));
  bool next_is_base64 = IsAllBase64(block_at(0), next_digits);
  uint64_t digits_before = 0;
  uint64_t zeros_before = 0;
  for (size_t at = 0, word = 0; at < size; at += kBlock, ++word) {
    const uint8_t* const block = block_at(at);
    hwy::Prefetch(bytes + std::min(at + kPrefetchDistance, size));
    const uint64_t here = std::exchange(next_digits, Digits(block + kBlock));
    const uint64_t before = std::exchange(digits_before, here);
    digits[word] = here;
    const bool is_base64 =
        std::exchange(next_is_base64, IsAllBase64(block + kBlock, next_digits));
    if (is_base64 && next_is_base64) {
      base64[word] = here;
      text[word] = packed[word] = utf16[word] = zeros_before = 0;
      continue;
    }

    // UTF-16 has a zero in every other byte, which little else has.
    const uint64_t zeros = Zeros(block + 1);
    utf16[word] = 0;
    if ((zeros & (zeros << 2 | std::exchange(zeros_before, zeros) >> 62)) !=
        0) {
      utf16[word] =
          RowEnds<4, 2>(at > 0 ? Wide(bytes + at - kBlock) : 0, Wide(block));
    }
    std::array<uint64_t, 3> of_kind = {};
    if (HasSixteenInLine(before, here)) {
      const uint64_t capitals_before =
          at > 0 ? Capitals(bytes + at - kBlock) : 0;
      of_kind[kBase64Anchor] =
          RowEnds<kLongBase64, 1>(before, here) &
          ~RowEnds<kLongBase64, 1>(~capitals_before, ~Capitals(block));
    }
    for (uint64_t hits = Blends(block); hits != 0; hits &= hits - 1) {
      const uint16_t anchors =
          kAnchorTables.Match(block + std::countr_zero(hits));
      for (size_t kind = 0; kind < of_kind.size(); ++kind) {
        of_kind[kind] |=
            anchors & kAnchorTables.of_kind[kind] ? hits & -hits : 0;
      }
    }
    text[word] = of_kind[kTextAnchor];
    base64[word] = of_kind[kBase64Anchor];
    packed[word] = of_kind[kPackedAnchor];
  }
}

uint64_t Members(const ByteSets& sets, std::string_view text, size_t from) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  const auto members_at = [&](size_t at) HWY_ATTR {
    return NonZero(SetsOf(sets, hn::LoadU(Tag(), bytes + at)));
  };
  const size_t lanes = hn::Lanes(Tag());
  const size_t count = std::min(text.size() - from, kBlock);
  if (count == kBlock) [[likely]] {
    return BlockBits(bytes + from, [&](const uint8_t* at) HWY_ATTR {
      return members_at(at - bytes);
    });
  }
  uint64_t bits = 0;
  if (text.size() < lanes) {
    for (size_t at = 0; at < count; ++at) {
      bits |= uint64_t{sets.Holds(bytes[from + at])} << at;
    }
    return bits;
  }
  for (size_t at = 0; at < kBlock; at += lanes) {
    // The last vector overlaps the one before.
    const size_t begin = std::min(from + at, text.size() - lanes);
    const size_t overlap = from + at - begin;
    bits |= overlap < lanes ? members_at(begin) >> overlap << at : 0;
  }
  return bits;
}

}  // namespace urlsieve::extract::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace urlsieve::extract {

HWY_EXPORT(MarkAll);
HWY_EXPORT(Members);

uint64_t MemberBits(const ByteSets& sets, std::string_view text, size_t from) {
  // Highway's macro would call into its library each time.
  static const hwy::ChosenTarget& target = hwy::GetChosenTarget();
  return HWY_DISPATCH_TABLE(Members)[target.GetIndex()](sets, text, from);
}

void Prefilter(std::string_view bytes, Marks& marks) {
  HWY_DYNAMIC_DISPATCH(MarkAll)(bytes, marks);
}

}  // namespace urlsieve::extract
#endif
