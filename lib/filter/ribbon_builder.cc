// Builds a ribbon filter: Gaussian elimination a key at a time, and then back
// substitution for as many columns as there is room for.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

#include "base/status.h"
#include "filter/ribbon.h"
#include "filter/sizing.h"
#include "urlsieve/filter.h"

namespace urlsieve {
namespace filter_internal {
namespace {

uint64_t BlocksFor(uint64_t keys) {
  // Fewer slots bump more keys, which slows queries. More stay empty.
  constexpr double kSlotsPerKey = 0.95;
  // A few keys get slots to spare, so that theirs is the last layer.
  constexpr uint64_t kSpareSlots = 8;
  const uint64_t slots =
      keys < kBucketSlots ? keys + kSpareSlots : keys * kSlotsPerKey;
  return slots / kBlockSlots + 1;
}

// Keys with one hash have one equation, so dropping the repeats loses none.
void SortAndMerge(std::vector<uint64_t>& hashes) {
  // Hashes spread evenly, so their top bits all but sort them.
  const int bin_bits = std::bit_width(hashes.size() / 4 + 1);
  const auto bin = [&](uint64_t hash) { return hash >> (64 - bin_bits); };
  std::vector<size_t> bounds((size_t{1} << bin_bits) + 1);
  for (const uint64_t hash : hashes) ++bounds[bin(hash)];
  std::partial_sum(bounds.begin(), bounds.end(), bounds.begin());
  std::vector<uint64_t> sorted(hashes.size());
  for (const uint64_t hash : hashes) sorted[--bounds[bin(hash)]] = hash;
  for (size_t i = 0; i + 1 < bounds.size(); ++i) {
    std::sort(sorted.begin() + bounds[i], sorted.begin() + bounds[i + 1]);
  }
  hashes = std::move(sorted);
  hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
}

// The equations of all keys, in echelon form: at most one starts at each slot.
class RibbonBuilder {
 public:
  explicit RibbonBuilder(std::span<const std::string_view> keys) {
    std::vector<uint64_t> hashes(keys.size());
    std::ranges::transform(keys, hashes.begin(), HashKey);
    SortAndMerge(hashes);
    layout_.keys = hashes.size();
    coefficients_.reserve(hashes.size() + hashes.size() / 32);
    fingerprints_.reserve(coefficients_.capacity());
    do {
      hashes = AddLayer(hashes);
      SortAndMerge(hashes);
    } while (!hashes.empty() && layout_.layers.size() < kMaxLayers);
  }

  const RibbonLayout& layout() const { return layout_; }
  uint64_t threshold_bits() const { return layout_.thresholds.size() * 8; }

  // The most words that are of use, and that fit `bits` with the thresholds.
  uint64_t WordsIn(uint64_t bits) const {
    return std::min((bits - std::min(bits, threshold_bits())) / 64,
                    layout_.blocks() * kMaxColumns);
  }

  Ribbon Solve(uint64_t words) && {
    if (words == 0) return {{layout_.keys, {}, {}}, 0, {}, 0};
    const Columns columns(layout_.blocks(), words);
    std::string solution(words * 8 + kRibbonSlack, '\0');
    // For each column, the 64 slots from the current one on.
    std::array<uint64_t, kMaxColumns> window = {};
    for (uint64_t slot = coefficients_.size(); slot-- > 0;) {
      const uint64_t block = slot / kBlockSlots;
      const uint64_t count = columns.CountIn(block);
      const uint64_t coefficients = coefficients_[slot];
      const uint32_t fingerprint = fingerprints_[slot];
      for (uint64_t i = 0; i < count; ++i) {
        const uint64_t later = window[i] << 1;
        const int sum = __builtin_parityll(later & coefficients);
        window[i] = later | ((sum ^ (fingerprint >> i)) & 1);
      }
      if (slot % kBlockSlots == 0) {
        std::memcpy(&solution[columns.FirstWordOf(block) * 8], window.data(),
                    count * 8);
      }
    }
    return {std::move(layout_), words, std::move(solution), 0};
  }

 private:
  struct Placed {
    uint64_t start;
    uint64_t slot;
  };

  // Returns the next layer's hashes of the keys that this one bumps.
  std::vector<uint64_t> AddLayer(std::span<const uint64_t> hashes) {
    const RibbonLayer last =
        layout_.layers.empty() ? RibbonLayer() : layout_.layers.back();
    const RibbonLayer layer = last.Next(BlocksFor(hashes.size()));
    layout_.layers.push_back(layer);
    coefficients_.resize(layer.first_slot + layer.slots);
    fingerprints_.resize(coefficients_.size());

    std::vector<uint64_t> bumped;
    auto next = hashes.begin();
    for (uint64_t bucket = 0; bucket < layer.buckets(); ++bucket) {
      const auto first = next;
      const auto end_of_those_before = [&](uint64_t offset) {
        return std::find_if(first, hashes.end(), [&](uint64_t hash) {
          return layer.StartOf(hash) >= bucket * kBucketSlots + offset;
        });
      };
      next = end_of_those_before(kBucketSlots);
      const uint64_t threshold = AddBucket(layer, {first, next});
      layout_.thresholds += static_cast<char>(threshold);
      std::transform(first, end_of_those_before(threshold * kThresholdStep),
                     std::back_inserter(bumped), NextLayerHash);
    }
    return bumped;
  }

  // Returns the bucket's threshold. It works backwards, because the bucket
  // before has spilled into the first slots, so the first keys fit worst.
  uint64_t AddBucket(const RibbonLayer& layer,
                     std::span<const uint64_t> hashes) {
    placed_.clear();
    for (size_t i = hashes.size(); i-- > 0;) {
      const uint64_t start = layer.StartOf(hashes[i]);
      if (Eliminate(layer.first_slot + start, Equation(hashes[i]))) continue;
      const uint64_t threshold = start % kBucketSlots / kThresholdStep + 1;
      const uint64_t first_kept =
          layer.first_slot + (start / kThresholdStep + 1) * kThresholdStep;
      for (; !placed_.empty() && placed_.back().start < first_kept;
           placed_.pop_back()) {
        coefficients_[placed_.back().slot] = 0;
        fingerprints_[placed_.back().slot] = 0;
      }
      return threshold;
    }
    return 0;
  }

  // Fails if the equation contradicts the earlier ones.
  bool Eliminate(uint64_t start, Equation equation) {
    uint64_t slot = start;
    while (coefficients_[slot] != 0) {
      equation.coefficients ^= coefficients_[slot];
      equation.fingerprint ^= fingerprints_[slot];
      if (equation.coefficients == 0) return equation.fingerprint == 0;
      const int skipped = std::countr_zero(equation.coefficients);
      equation.coefficients >>= skipped;
      slot += skipped;
    }
    coefficients_[slot] = equation.coefficients;
    fingerprints_[slot] = equation.fingerprint;
    placed_.push_back({start, slot});
    return true;
  }

  RibbonLayout layout_;
  std::vector<uint64_t> coefficients_;  // By slot; zero for an empty one.
  std::vector<uint32_t> fingerprints_;
  std::vector<Placed> placed_;  // The current bucket's equations, to undo them.
};

}  // namespace
}  // namespace filter_internal

absl::StatusOr<RibbonFilter> RibbonFilter::WithBits(
    std::span<const std::string_view> keys, uint64_t bits) {
  URLSIEVE_TRY(filter_internal::CheckBits(bits));
  filter_internal::RibbonBuilder builder(keys);
  const uint64_t words = builder.WordsIn(bits);
  return RibbonFilter(std::move(builder).Solve(words));
}

absl::StatusOr<RibbonFilter> RibbonFilter::WithError(
    std::span<const std::string_view> keys, double error) {
  URLSIEVE_TRY(filter_internal::CheckErrorRate(error));
  filter_internal::RibbonBuilder builder(keys);
  uint64_t too_few = 0;
  uint64_t enough = builder.WordsIn(kMaxFilterBits);
  if (const double best = builder.layout().ErrorWith(enough); best > error) {
    return absl::InvalidArgumentError(
        Concat("a ribbon filter of these keys cannot reach an error rate of ",
               error, "; its limit is ", best));
  }
  while (too_few + 1 < enough) {
    const uint64_t words = (too_few + enough) / 2;
    (builder.layout().ErrorWith(words) > error ? too_few : enough) = words;
  }
  return RibbonFilter(std::move(builder).Solve(enough));
}

}  // namespace urlsieve
