#ifndef URLSIEVE_FILTER_BLOOM_TABLE_H_
#define URLSIEVE_FILTER_BLOOM_TABLE_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/bytes.h"
#include "filter/bit_array.h"
#include "filter/murmur_probes.h"
#include "filter/sizing.h"
#include "urlsieve/filter.h"

namespace urlsieve::filter_internal {

// A bit array and the hashes that index it: a classic or a sliced filter, or
// one stage of a scalable filter.
class BloomTable {
 public:
  using Functions = std::vector<ClassicFilter::HashFunction>;

  // `kind` is kClassic or kSliced. With no `functions`, it uses MurmurHash3.
  BloomTable(FilterKind kind, const BloomSize& size, BitArray array,
             uint64_t keys, Functions functions = {});

  // Reads what AppendTo() wrote, and copies the bits.
  static absl::StatusOr<BloomTable> Read(FilterKind kind, ByteReader& reader);

  // Takes over `file`, of which `body` is what AppendTo() wrote.
  static absl::StatusOr<BloomTable> Adopt(FilterKind kind, std::string&& file,
                                          std::string_view body,
                                          Functions functions = {});

  void AppendTo(std::string& out) const;

  bool MayContain(std::string_view key) const {
    return functions_.empty() ? TestKey(probes_, array_.data(), key)
                              : TestWithFunctions(key);
  }
  void MayContainBatch(std::span<const std::string_view> keys,
                       std::span<bool> answers) const;
  void AddBatch(std::span<const std::string_view> keys);

  FilterKind kind() const { return kind_; }
  const BloomSize& size() const { return size_; }
  const BitArray& array() const { return array_; }
  bool uses_murmur() const { return functions_.empty(); }
  FilterInfo info() const;

 private:
  bool TestWithFunctions(std::string_view key) const;

  FilterKind kind_;
  BloomSize size_;
  Probes probes_;
  BitArray array_;
  uint64_t keys_;
  Functions functions_;
};

}  // namespace urlsieve::filter_internal

#endif  // URLSIEVE_FILTER_BLOOM_TABLE_H_
