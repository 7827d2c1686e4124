// Approximate sets of byte strings. A filter never misses a key that it holds,
// and passes a small share of other keys: its error rate.
#ifndef URLSIEVE_FILTER_H_
#define URLSIEVE_FILTER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "urlsieve/export.h"

namespace urlsieve {

namespace filter_internal {
class BloomTable;
class BloomSeries;
class Ribbon;
}  // namespace filter_internal

// The limits hold for each stage of a scalable filter, not for their sum.
inline constexpr uint64_t kMaxFilterBits = uint64_t{1} << 31;
inline constexpr int kMaxFilterHashes = 64;

// A bit file has no header to say how many hashes made it.
inline constexpr int kBitFileHashes = 7;

enum class FilterKind : uint8_t { kClassic = 1, kSliced, kScalable, kRibbon };

// "classic", "sliced", "scalable" or "ribbon".
URLSIEVE_EXPORT std::string_view FilterKindName(FilterKind kind);

struct FilterInfo {
  FilterKind kind = FilterKind::kClassic;
  uint64_t bits = 0;
  // Keys added. Only classic and sliced filters count a key each time.
  uint64_t keys = 0;
  uint64_t capacity = 0;       // The keys that it is sized for.
  bool over_capacity = false;  // It has more, and not through repeats alone.
  int hashes = 0;              // Of a key; the most in any stage.
  int stages = 1;
  double fill = 0;            // The share of bits set, or ribbon slots used.
  double expected_error = 0;  // The chance that an absent key passes, as it is.
};

// Const methods may be called from any number of threads at once.
class URLSIEVE_EXPORT Filter {
 public:
  // Both verify what Serialize() gave, and return a filter of the same kind.
  static absl::StatusOr<std::unique_ptr<Filter>> Deserialize(std::string bytes);
  static absl::StatusOr<std::unique_ptr<Filter>> Load(const std::string& path);

  virtual ~Filter() = default;

  virtual bool MayContain(std::string_view key) const = 0;

  // The same for many keys, and faster. `answers` must be as long as `keys`.
  virtual void MayContainBatch(std::span<const std::string_view> keys,
                               std::span<bool> answers) const = 0;

  virtual uint64_t bits() const = 0;

  // Reads the whole filter.
  virtual FilterInfo info() const = 0;

  // Versioned, checksummed, and the same on every CPU.
  virtual std::string Serialize() const = 0;

  // Leaves a whole old or a whole new file at `path`, whatever fails.
  absl::Status Save(const std::string& path) const;
};

// A filter that takes keys. A loaded one is reached with dynamic_cast.
class URLSIEVE_EXPORT BloomFilter : public Filter {
 public:
  void Add(std::string_view key) { AddBatch({&key, 1}); }
  virtual void AddBatch(std::span<const std::string_view> keys) = 0;
};

// A Bloom filter of one size. Past its capacity it still takes keys and misses
// none, but its error rate climbs, and info() says so.
class URLSIEVE_EXPORT FixedBloomFilter : public BloomFilter {
 public:
  // For the library's own use.
  explicit FixedBloomFilter(filter_internal::BloomTable table);

  FixedBloomFilter(FixedBloomFilter&&) noexcept;
  FixedBloomFilter& operator=(FixedBloomFilter&&) noexcept;
  ~FixedBloomFilter() override;

  bool MayContain(std::string_view key) const final;
  void MayContainBatch(std::span<const std::string_view> keys,
                       std::span<bool> answers) const final;
  void AddBatch(std::span<const std::string_view> keys) final;
  uint64_t bits() const final;
  FilterInfo info() const final;
  std::string Serialize() const final;

 protected:
  const filter_internal::BloomTable& table() const { return *table_; }

 private:
  std::unique_ptr<filter_internal::BloomTable> table_;
};

// Each hash may pick any bit. The hashes are MurmurHash3 x86_32, with seeds
// from 41 up.
class URLSIEVE_EXPORT ClassicFilter final : public FixedBloomFilter {
 public:
  using HashFunction = std::function<uint64_t(std::string_view key)>;
  using FixedBloomFilter::FixedBloomFilter;

  // With no `capacity`, it is the number of keys that set half of the bits.
  static absl::StatusOr<ClassicFilter> WithBits(uint64_t bits, int hashes = 7,
                                                uint64_t capacity = 0);
  static absl::StatusOr<ClassicFilter> WithCapacity(uint64_t capacity,
                                                    double error);

  // Each function picks the bit at its result modulo `bits`.
  static absl::StatusOr<ClassicFilter> WithHashFunctions(
      uint64_t bits, std::vector<HashFunction> functions);

  // Reads back such a filter, given the functions that made it.
  static absl::StatusOr<ClassicFilter> DeserializeWithHashFunctions(
      std::string bytes, std::vector<HashFunction> functions);

  // A bit file is the bits alone, as Python's mmh3 and bitarray make them. It
  // takes kBitFileHashes Murmur hashes and a whole number of bytes.
  static absl::StatusOr<ClassicFilter> ForBitFile(uint64_t capacity,
                                                  double error);
  static absl::StatusOr<ClassicFilter> LoadBitFile(const std::string& path);
  absl::Status SaveBitFile(const std::string& path) const;
};

// Each hash picks a bit in a slice of its own.
class URLSIEVE_EXPORT SlicedFilter final : public FixedBloomFilter {
 public:
  using FixedBloomFilter::FixedBloomFilter;

  // Both round the size up to equal slices.
  static absl::StatusOr<SlicedFilter> WithBits(uint64_t bits, int hashes = 7,
                                               uint64_t capacity = 0);
  static absl::StatusOr<SlicedFilter> WithCapacity(uint64_t capacity,
                                                   double error);
};

struct ScalableOptions {
  uint64_t initial_capacity = 100;
  double error = 0.01;      // Bounds the whole series, however long it grows.
  double growth = 2;        // A stage's capacity over the last one's.
  double tightening = 0.9;  // A stage's error rate over the last one's.
};

// A series of sliced filters that grows as keys come. A key that passes already
// uses no capacity.
class URLSIEVE_EXPORT ScalableFilter final : public BloomFilter {
 public:
  static absl::StatusOr<ScalableFilter> Create(
      const ScalableOptions& options = {});

  // For the library's own use.
  explicit ScalableFilter(filter_internal::BloomSeries series);

  ScalableFilter(ScalableFilter&&) noexcept;
  ScalableFilter& operator=(ScalableFilter&&) noexcept;
  ~ScalableFilter() override;

  bool MayContain(std::string_view key) const override;
  void MayContainBatch(std::span<const std::string_view> keys,
                       std::span<bool> answers) const override;
  void AddBatch(std::span<const std::string_view> keys) override;
  uint64_t bits() const override;
  FilterInfo info() const override;
  std::string Serialize() const override;

 private:
  std::unique_ptr<filter_internal::BloomSeries> series_;
};

// Built once from all its keys, which may repeat and come in any order. At b
// bits a key its error rate is close to 2^-b, the least that any filter has.
class URLSIEVE_EXPORT RibbonFilter final : public Filter {
 public:
  // Uses at most `bits`, and has no use for more than about 32 a key.
  static absl::StatusOr<RibbonFilter> WithBits(
      std::span<const std::string_view> keys, uint64_t bits);

  // The smallest one whose error rate is at most `error`.
  static absl::StatusOr<RibbonFilter> WithError(
      std::span<const std::string_view> keys, double error);

  // For the library's own use.
  explicit RibbonFilter(filter_internal::Ribbon ribbon);

  RibbonFilter(RibbonFilter&&) noexcept;
  RibbonFilter& operator=(RibbonFilter&&) noexcept;
  ~RibbonFilter() override;

  bool MayContain(std::string_view key) const override;
  void MayContainBatch(std::span<const std::string_view> keys,
                       std::span<bool> answers) const override;
  uint64_t bits() const override;
  FilterInfo info() const override;
  std::string Serialize() const override;

 private:
  std::unique_ptr<filter_internal::Ribbon> ribbon_;
};

}  // namespace urlsieve

#endif  // URLSIEVE_FILTER_H_
