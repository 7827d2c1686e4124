#include "filter/sizing.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/status.h"
#include "urlsieve/filter.h"

namespace urlsieve {
namespace {

using std::numbers::ln2;

int NearestHashCount(double hashes) {
  return static_cast<int>(
      std::clamp<double>(std::round(hashes), 1, kMaxFilterHashes));
}

}  // namespace

int BestHashCount(uint64_t bits, uint64_t keys) {
  return NearestHashCount(ln2 * bits / std::max<uint64_t>(keys, 1));
}

namespace filter_internal {

absl::Status CheckBits(uint64_t bits) {
  if (bits >= 1 && bits <= kMaxFilterBits) return absl::OkStatus();
  return absl::InvalidArgumentError(Concat("a filter's size must be from 1 to ",
                                           kMaxFilterBits, " bits, not ",
                                           bits));
}

absl::Status CheckCapacity(uint64_t capacity) {
  if (capacity >= 1) return absl::OkStatus();
  return absl::InvalidArgumentError("the capacity must be at least 1 key");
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
  if (bits > kMaxFilterBits) {
    return absl::InvalidArgumentError(
        Concat(capacity, " keys at an error rate of ", error,
               " need more than the limit of ", kMaxFilterBits, " bits"));
  }
  return BloomSize{static_cast<uint64_t>(bits),
                   NearestHashCount(-std::log2(error)), capacity};
}

BloomSize SizeOfStage(double capacity, double error) {
  const int hashes = NearestHashCount(-std::log2(error));
  // Each key leaves a given bit clear with a chance of 1 - 1/slice.
  const double log_clear = std::log1p(-FillForError(hashes, error));
  const uint64_t largest_slice = kMaxFilterBits / hashes;
  capacity = std::floor(
      std::min(capacity, log_clear / std::log1p(-1.0 / largest_slice)));
  const uint64_t slice = std::min<uint64_t>(
      std::ceil(-1 / std::expm1(log_clear / capacity)), largest_slice);
  return {slice * hashes, hashes, static_cast<uint64_t>(capacity)};
}

double FillForError(int hashes, double error) {
  return std::pow(std::max(error, std::exp2(-kMaxFilterHashes)), 1.0 / hashes);
}

double FillAt(const BloomSize& size, uint64_t keys) {
  return -std::expm1(-static_cast<double>(keys) * size.hashes / size.bits);
}

uint64_t KeysAt(const BloomSize& size, uint64_t ones) {
  // With every bit set there is no telling, so count one as clear.
  const double fill =
      static_cast<double>(std::min(ones, size.bits - 1)) / size.bits;
  return std::llround(-std::log1p(-fill) * size.bits / size.hashes);
}

}  // namespace filter_internal
}  // namespace urlsieve
