// How a Bloom filter's bits, hashes, keys and error rate relate.
#ifndef URLSIEVE_FILTER_SIZING_H_
#define URLSIEVE_FILTER_SIZING_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace urlsieve::filter_internal {

struct BloomSize {
  uint64_t bits = 0;
  int hashes = 0;
  uint64_t capacity = 0;
};

absl::Status CheckBits(uint64_t bits);
absl::Status CheckErrorRate(double error);

// With no `capacity`, it is the number of keys that set half of the bits.
absl::StatusOr<BloomSize> SizeByBits(uint64_t bits, int hashes,
                                     uint64_t capacity);

// m = n |ln p| / (ln 2)^2 and k = log2(1/p).
absl::StatusOr<BloomSize> SizeByCapacity(uint64_t capacity, double error);

// Whole bytes that reach `error` with a bit file's number of hashes.
absl::StatusOr<BloomSize> SizeOfBitFile(uint64_t capacity, double error);

// Equal slices that keep to `error` at `capacity` keys, however few those are.
// Where that would pass a limit, it gives the nearest size within it.
BloomSize SizeOfStage(double capacity, double error);

// The share of bits set at which the error rate is `error`, or the least that
// kMaxFilterHashes allow.
double FillForError(int hashes, double error);

// A share of bits that `size.capacity` distinct keys are all but sure to set.
double LeastFillAtCapacity(const BloomSize& size);

// About how many distinct keys it takes to set `ones` bits.
uint64_t KeysAt(const BloomSize& size, uint64_t ones);

}  // namespace urlsieve::filter_internal

#endif  // URLSIEVE_FILTER_SIZING_H_
