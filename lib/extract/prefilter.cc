// The vector code of prefilter.h and byte_sets.h.
#include "extract/prefilter.h"

#include <algorithm>
#include <bit>
#include <cstdint>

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
constexpr size_t kBlockReach = kBlock + kAnchorBytes - 1;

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

// Which of a table's anchors start at each of the bytes.
HWY_INLINE Vector AnchorsAt(const std::array<ByteSets, kAnchorBytes>& sets,
                            const uint8_t* bytes) {
  const Tag d;
  return hn::And(hn::And(SetsOf(sets[0], hn::LoadU(d, bytes)),
                         SetsOf(sets[1], hn::LoadU(d, bytes + 1))),
                 hn::And(SetsOf(sets[2], hn::LoadU(d, bytes + 2)),
                         SetsOf(sets[3], hn::LoadU(d, bytes + 3))));
}

HWY_INLINE uint64_t Bits(hn::Mask<Tag> mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(Tag(), mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

HWY_INLINE uint64_t NonZero(Vector lanes) {
  return Bits(hn::Ne(lanes, hn::Zero(Tag())));
}

// A bit for each byte of a block.
struct Block {
  uint64_t text = 0;
  uint64_t base64 = 0;
  uint64_t packed = 0;
  uint64_t digits = 0;
  uint64_t wide = 0;  // Visible ASCII, followed by zero.
};

HWY_INLINE Block Classify(const uint8_t* bytes) {
  const Tag d;
  const hn::RebindToSigned<Tag> signed_d;
  Block block;
  for (size_t at = 0; at < kBlock; at += hn::Lanes(d)) {
    const Vector first = AnchorsAt(kAnchorTables.sets[0], bytes + at);
    const Vector second = AnchorsAt(kAnchorTables.sets[1], bytes + at);
    const Vector text = hn::And(second, hn::Set(d, kAnchorTables.text));
    block.text |= NonZero(hn::Or(first, text)) << at;
    block.base64 |= NonZero(hn::And(second, hn::Set(d, kAnchorTables.base64)))
                    << at;
    block.packed |= NonZero(hn::And(second, hn::Set(d, kAnchorTables.packed)))
                    << at;

    const Vector here = hn::LoadU(d, bytes + at);
    block.digits |= NonZero(SetsOf(kBase64Digits, here)) << at;
    const auto visible = hn::RebindMask(
        d, hn::Gt(hn::BitCast(signed_d, here), hn::Set(signed_d, ' ')));
    const auto zero_next = hn::Eq(hn::LoadU(d, bytes + at + 1), hn::Zero(d));
    block.wide |= Bits(hn::And(visible, zero_next)) << at;
  }
  return block;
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
  uint8_t padded[kBlockReach];
  Block before;
  for (size_t at = 0, word = 0; at < size; at += kBlock, ++word) {
    const uint8_t* source = bytes + at;
    if (HWY_UNLIKELY(size - at < kBlockReach)) {
      std::fill_n(padded, kBlockReach, 0);
      std::copy(source, bytes + size, padded);
      source = padded;
    }
    hwy::Prefetch(bytes + std::min(at + kPrefetchDistance, size));
    const Block block = Classify(source);
    text[word] = block.text;
    base64[word] =
        block.base64 | RowEnds<kLongBase64, 1>(before.digits, block.digits);
    digits[word] = block.digits;
    utf16[word] = RowEnds<4, 2>(before.wide, block.wide);
    packed[word] = block.packed;
    before = block;
  }
}

size_t FindFirst(const ByteSets& sets, bool in, std::string_view text,
                 size_t at) {
  const Tag d;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  const size_t lanes = hn::Lanes(d);
  if (text.size() < lanes) {
    while (at < text.size() && sets.Holds(bytes[at]) != in) ++at;
    return at;
  }
  const uint64_t flip = in ? 0 : ~uint64_t{0} >> (64 - lanes);
  for (; at < text.size(); at += lanes) {
    // The last vector overlaps the one before.
    const size_t begin = std::min(at, text.size() - lanes);
    const uint64_t hits =
        (NonZero(SetsOf(sets, hn::LoadU(d, bytes + begin))) ^ flip) >>
        (at - begin);
    if (hits != 0) return at + std::countr_zero(hits);
  }
  return text.size();
}

}  // namespace urlsieve::extract::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace urlsieve::extract {

HWY_EXPORT(MarkAll);
HWY_EXPORT(FindFirst);

size_t FindFirstIn(const ByteSets& sets, std::string_view text, size_t from) {
  return HWY_DYNAMIC_DISPATCH(FindFirst)(sets, true, text, from);
}

size_t FindFirstNotIn(const ByteSets& sets, std::string_view text,
                      size_t from) {
  return HWY_DYNAMIC_DISPATCH(FindFirst)(sets, false, text, from);
}

void Prefilter(std::string_view bytes, Marks& marks) {
  HWY_DYNAMIC_DISPATCH(MarkAll)(bytes, marks);
}

}  // namespace urlsieve::extract
#endif
