#include "filter/sizing.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/status.h"
#include "urlsieve/filter.h"

namespace urlsieve::filter_internal {
namespace {

using std::numbers::ln2;

int NearestHashCount(double hashes) {
  return static_cast<int>(
      std::clamp<double>(std::round(hashes), 1, kMaxFilterHashes));
}

absl::Status CheckCapacity(uint64_t capacity) {
  if (capacity >= 1) return absl::OkStatus();
  return absl::InvalidArgumentError("the capacity must be at least 1 key");
}

// Refuses `bits` past the limit, which may be too many for an integer.
absl::StatusOr<BloomSize> SizeToReach(uint64_t capacity, double error,
                                      double bits, int hashes) {
  if (bits > kMaxFilterBits) {
    return absl::InvalidArgumentError(
        Concat(capacity, " keys at an error rate of ", error,
               " need more than the limit of ", kMaxFilterBits, " bits"));
  }
  return BloomSize{static_cast<uint64_t>(bits), hashes, capacity};
}

}  // namespace

absl::Status CheckBits(uint64_t bits) {
  if (bits >= 1 && bits <= kMaxFilterBits) return absl::OkStatus();
  return absl::InvalidArgumentError(Concat("a filter's size must be from 1 to ",
                                           kMaxFilterBits, " bits, not ",
                                           bits));
}

absl::Status CheckErrorRate(double error) {
  if (error > 0 && error < 1) return absl::OkStatus();
  return absl::InvalidArgumentError(
      Concat("the error rate must be above 0 and below 1, not ", error));
}

absl::StatusOr<BloomSize> SizeByBits(uint64_t bits, int hashes,
                                     uint64_t capacity) {
  URLSIEVE_TRY(CheckBits(bits));
  if (hashes < 1 || hashes > kMaxFilterHashes) {
    return absl::InvalidArgumentError(Concat("a filter takes from 1 to ",
                                             kMaxFilterHashes, " hashes, not ",
                                             hashes));
  }
  if (capacity == 0) capacity = std::max(1.0, ln2 * bits / hashes);
  return BloomSize{bits, hashes, capacity};
}

absl::StatusOr<BloomSize> SizeByCapacity(uint64_t capacity, double error) {
  URLSIEVE_TRY(CheckCapacity(capacity));
  URLSIEVE_TRY(CheckErrorRate(error));
  const double bits = std::ceil(capacity * -std::log(error) / (ln2 * ln2));
  return SizeToReach(capacity, error, bits,
                     NearestHashCount(-std::log2(error)));
}

absl::StatusOr<BloomSize> SizeOfBitFile(uint64_t capacity, double error) {
  URLSIEVE_TRY(CheckCapacity(capacity));
  URLSIEVE_TRY(CheckErrorRate(error));
  const double bits_per_key =
      kBitFileHashes / -std::log1p(-FillForError(kBitFileHashes, error));
  const double bytes = std::max(1.0, std::ceil(capacity * bits_per_key / 8));
  return SizeToReach(capacity, error, 8 * bytes, kBitFileHashes);
}

BloomSize SizeOfStage(double capacity, double error) {
  const int hashes = NearestHashCount(-std::log2(error));
  // Each key leaves a given bit clear with a chance of 1 - 1/slice.
  const double log_clear = std::log1p(-FillForError(hashes, error));
  const uint64_t largest_slice = kMaxFilterBits / hashes;
  capacity = std::floor(
      std::min(capacity, log_clear / std::log1p(-1.0 / largest_slice)));
  // Several standard deviations, so that a stage seldom fills early.
  const double spare = std::sqrt(capacity) + 1;
  const uint64_t slice = std::min<uint64_t>(
      std::ceil(-1 / std::expm1(log_clear / (capacity + spare))),
      largest_slice);
  return {slice * hashes, hashes, static_cast<uint64_t>(capacity)};
}

double FillForError(int hashes, double error) {
  return std::pow(std::max(error, std::exp2(-kMaxFilterHashes)), 1.0 / hashes);
}

double LeastFillAtCapacity(const BloomSize& size) {
  const double load =
      static_cast<double>(size.capacity) * size.hashes / size.bits;
  // The standard deviation is under a third of this margin.
  return -std::expm1(-load) - 1 / std::sqrt(size.bits);
}

uint64_t KeysAt(const BloomSize& size, uint64_t ones) {
  // With every bit set there is no telling, so count one as clear.
  const double fill =
      static_cast<double>(std::min(ones, size.bits - 1)) / size.bits;
  return std::llround(-std::log1p(-fill) * size.bits / size.hashes);
}

}  // namespace urlsieve::filter_internal
