// A bumped ribbon filter (Dillinger, Huebschle-Schneider, Sanders and Walzer,
// "Fast Succinct Retrieval and Approximate Membership using Ribbon", 2021).
//
// Each key stands for a linear equation over GF(2): of 64 neighbouring slots,
// the ones that its coefficients pick must sum to its fingerprint. The filter
// stores a solution, which an absent key's equation meets only by chance. A
// layer has fewer slots than keys, so that hardly a slot is wasted, and "bumps"
// the keys that do not fit to the next, smaller layer.
#ifndef URLSIEVE_FILTER_RIBBON_H_
#define URLSIEVE_FILTER_RIBBON_H_

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "filter/ribbon_probes.h"
#include "urlsieve/filter.h"

namespace urlsieve::filter_internal {

inline constexpr uint64_t kBlockSlots = 64;
inline constexpr uint64_t kMaxColumns = 32;  // The bits of a fingerprint.
inline constexpr uint64_t kMaxLayers = 32;

// Each bucket of slots has a threshold of one byte. A key that starts in the
// bucket's first threshold * kThresholdStep slots is bumped.
inline constexpr uint64_t kBucketSlots = 256;
inline constexpr uint64_t kThresholdStep = 2;

uint64_t HashKey(std::string_view key);

// A key's hash in the layer after the one where it is `hash`.
inline uint64_t NextLayerHash(uint64_t hash) {
  hash = (hash ^ (hash >> 32)) * 0xD6E8FEB86659FD93;
  return hash ^ (hash >> 32);
}

struct Equation {
  explicit Equation(uint64_t hash) {
    const __uint128_t product = __uint128_t{hash} * 0x9E3779B97F4A7C15;
    coefficients = static_cast<uint64_t>(product ^ (product >> 64)) | 1;
    fingerprint = (hash * 0xC2B2AE3D27D4EB4F) >> 32;
  }

  uint64_t coefficients;  // Bit i picks the slot i after the key's start.
  uint32_t fingerprint;
};

struct RibbonLayer {
  uint64_t first_slot = 0;    // Among the slots of all layers.
  uint64_t first_bucket = 0;  // Likewise.
  uint64_t slots = 0;         // Whole blocks.

  // How many slots a key may start at.
  uint64_t starts() const { return slots - (kBlockSlots - 1); }
  uint64_t buckets() const { return (slots - 1) / kBucketSlots + 1; }

  // Within this layer. It rises with `hash`.
  uint64_t StartOf(uint64_t hash) const {
    return (__uint128_t{hash} * starts()) >> 64;
  }

  RibbonLayer Next(uint64_t blocks) const;
};

// The solution is stored a block at a time, as one word for each bit of the
// fingerprint: a column. To suit any size, the last blocks have one column
// more.
class Columns {
 public:
  Columns(uint64_t blocks, uint64_t words)
      : fewest_(blocks == 0 ? 0 : words / blocks),
        first_wide_(blocks == 0 ? 0 : blocks - words % blocks) {}

  uint64_t CountIn(uint64_t block) const {
    return fewest_ + (block >= first_wide_);
  }
  uint64_t FirstWordOf(uint64_t block) const {
    return block * fewest_ + std::max(block, first_wide_) - first_wide_;
  }

 private:
  uint64_t fewest_;
  uint64_t first_wide_;
};

// Where each key goes: all but the solution.
struct RibbonLayout {
  uint64_t keys = 0;
  std::vector<RibbonLayer> layers;
  std::string thresholds;

  uint64_t blocks() const;
  uint64_t BumpedSlots(const RibbonLayer& layer, uint64_t bucket) const {
    return kThresholdStep *
           static_cast<uint8_t>(thresholds[layer.first_bucket + bucket]);
  }

  // The error rate with a solution of `words` words.
  double ErrorWith(uint64_t words) const;
};

// A key that every layer bumps passes, so a filter with no layers passes all.
class Ribbon {
 public:
  // The solution is the `words` words at `offset` in `storage`.
  Ribbon(RibbonLayout layout, uint64_t words, std::string storage,
         size_t offset);

  // Takes over `file`, of which `body` is what AppendTo() wrote.
  static absl::StatusOr<Ribbon> Adopt(std::string&& file,
                                      std::string_view body);
  void AppendTo(std::string& out) const;

  bool MayContain(std::string_view key) const;
  void MayContainBatch(std::span<const std::string_view> keys,
                       std::span<bool> answers) const;

  uint64_t bits() const { return words_ * 64 + layout_.thresholds.size() * 8; }
  FilterInfo info() const;

 private:
  RibbonProbe Locate(std::string_view key) const;
  const char* solution() const { return storage_.data() + offset_; }

  RibbonLayout layout_;
  uint64_t words_;
  Columns columns_;
  std::string storage_;
  size_t offset_;
};

}  // namespace urlsieve::filter_internal

#endif  // URLSIEVE_FILTER_RIBBON_H_
