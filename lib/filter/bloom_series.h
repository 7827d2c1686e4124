// A scalable Bloom filter (Almeida, Baquero, Preguica and Hutchison, "Scalable
// Bloom Filters", 2007).
#ifndef URLSIEVE_FILTER_BLOOM_SERIES_H_
#define URLSIEVE_FILTER_BLOOM_SERIES_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "filter/bloom_table.h"
#include "urlsieve/filter.h"

namespace urlsieve::filter_internal {

// Stage i has a share (1 - r) r^i of the error rate, and the shares sum to 1.
// A stage closes when its bits, not its count of keys, say that one more key
// could take it past its share, so the bound does not rest on luck.
class BloomSeries {
 public:
  static absl::StatusOr<BloomSeries> Create(const ScalableOptions& options);

  // Reads what AppendTo() wrote.
  static absl::StatusOr<BloomSeries> Read(std::string_view body);
  void AppendTo(std::string& out) const;

  bool MayContain(std::string_view key) const { return InStagesFrom(0, key); }
  void MayContainBatch(std::span<const std::string_view> keys,
                       std::span<bool> answers) const;
  void AddBatch(std::span<const std::string_view> keys);

  uint64_t bits() const;
  FilterInfo info() const;

 private:
  explicit BloomSeries(const ScalableOptions& options) : options_(options) {}

  bool InStagesFrom(size_t first, std::string_view key) const;
  double ErrorOfStage(size_t stage) const;
  BloomSize SizeOfNextStage() const;
  void AddStage();
  uint64_t CountRoom() const;

  ScalableOptions options_;
  std::vector<BloomTable> stages_;
  uint64_t room_ = 0;  // The last stage takes at least this many more keys.
};

}  // namespace urlsieve::filter_internal

#endif  // URLSIEVE_FILTER_BLOOM_SERIES_H_
