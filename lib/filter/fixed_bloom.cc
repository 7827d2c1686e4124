// The classic and the sliced filter: ways to make a BloomTable.
#include <algorithm>
#include <utility>

#include "base/file.h"
#include "base/replace_file.h"
#include "base/status.h"
#include "filter/bloom_table.h"
#include "filter/envelope.h"
#include "filter/sizing.h"
#include "urlsieve/filter.h"

namespace urlsieve {
namespace {

using filter_internal::BitArray;
using filter_internal::BloomSize;
using filter_internal::BloomTable;
using filter_internal::SizeByBits;
using filter_internal::SizeByCapacity;

ClassicFilter EmptyClassic(const BloomSize& size,
                           BloomTable::Functions functions = {}) {
  return ClassicFilter(BloomTable(FilterKind::kClassic, size,
                                  BitArray(size.bits), 0,
                                  std::move(functions)));
}

SlicedFilter EmptySliced(BloomSize size) {
  const uint64_t slice = std::min((size.bits + size.hashes - 1) / size.hashes,
                                  kMaxFilterBits / size.hashes);
  size.bits = slice * size.hashes;
  return SlicedFilter(
      BloomTable(FilterKind::kSliced, size, BitArray(size.bits), 0));
}

absl::StatusOr<ClassicFilter> ReadBitFile(const std::string& path) {
  URLSIEVE_ASSIGN(const File file, File::Open(path));
  if (file.size() == 0) return absl::DataLossError("the bit file is empty");
  URLSIEVE_ASSIGN(const BloomSize size,
                  SizeByBits(file.size() * 8, kBitFileHashes, 0));
  BitArray array(size.bits);
  URLSIEVE_TRY(file.ReadAt(0, {array.data(), file.size()}));
  // Saved filters and databases begin so. As bits, they would miss their keys.
  if (array.padded_bytes().starts_with("SIEVE") ||
      array.padded_bytes().starts_with("URLSIEVE")) {
    return absl::InvalidArgumentError(
        "not a bit file: it has urlsieve's header");
  }
  const uint64_t keys = KeysAt(size, array.Count());
  return ClassicFilter(
      BloomTable(FilterKind::kClassic, size, std::move(array), keys));
}

}  // namespace

FixedBloomFilter::FixedBloomFilter(BloomTable table)
    : table_(std::make_unique<BloomTable>(std::move(table))) {}
FixedBloomFilter::FixedBloomFilter(FixedBloomFilter&&) noexcept = default;
FixedBloomFilter& FixedBloomFilter::operator=(FixedBloomFilter&&) noexcept =
    default;
FixedBloomFilter::~FixedBloomFilter() = default;

bool FixedBloomFilter::MayContain(std::string_view key) const {
  return table_->MayContain(key);
}

void FixedBloomFilter::MayContainBatch(std::span<const std::string_view> keys,
                                       std::span<bool> answers) const {
  table_->MayContainBatch(keys, answers);
}

void FixedBloomFilter::AddBatch(std::span<const std::string_view> keys) {
  table_->AddBatch(keys);
}

uint64_t FixedBloomFilter::bits() const { return table_->size().bits; }

FilterInfo FixedBloomFilter::info() const { return table_->info(); }

std::string FixedBloomFilter::Serialize() const {
  std::string bytes = filter_internal::BeginEnvelope(table_->kind(), bits());
  table_->AppendTo(bytes);
  return filter_internal::SealEnvelope(std::move(bytes));
}

absl::StatusOr<ClassicFilter> ClassicFilter::WithBits(uint64_t bits, int hashes,
                                                      uint64_t capacity) {
  URLSIEVE_ASSIGN(const BloomSize size, SizeByBits(bits, hashes, capacity));
  return EmptyClassic(size);
}

absl::StatusOr<ClassicFilter> ClassicFilter::WithCapacity(uint64_t capacity,
                                                          double error) {
  URLSIEVE_ASSIGN(const BloomSize size, SizeByCapacity(capacity, error));
  return EmptyClassic(size);
}

absl::StatusOr<ClassicFilter> ClassicFilter::WithHashFunctions(
    uint64_t bits, std::vector<HashFunction> functions) {
  URLSIEVE_ASSIGN(const BloomSize size, SizeByBits(bits, functions.size(), 0));
  return EmptyClassic(size, std::move(functions));
}

absl::StatusOr<ClassicFilter> ClassicFilter::DeserializeWithHashFunctions(
    std::string bytes, std::vector<HashFunction> functions) {
  URLSIEVE_ASSIGN(const auto contents, filter_internal::OpenEnvelope(bytes));
  if (contents.kind != FilterKind::kClassic) {
    return absl::FailedPreconditionError(
        Concat("a ", FilterKindName(contents.kind),
               " filter takes no hash functions"));
  }
  URLSIEVE_ASSIGN(BloomTable table,
                  BloomTable::Adopt(contents.kind, std::move(bytes),
                                    contents.body, std::move(functions)));
  return ClassicFilter(std::move(table));
}

absl::StatusOr<ClassicFilter> ClassicFilter::ForBitFile(uint64_t capacity,
                                                        double error) {
  URLSIEVE_ASSIGN(const BloomSize size,
                  filter_internal::SizeOfBitFile(capacity, error));
  return EmptyClassic(size);
}

absl::StatusOr<ClassicFilter> ClassicFilter::LoadBitFile(
    const std::string& path) {
  absl::StatusOr<ClassicFilter> filter = ReadBitFile(path);
  URLSIEVE_TRY(About(path, filter.status()));
  return filter;
}

absl::Status ClassicFilter::SaveBitFile(const std::string& path) const {
  if (!table().uses_murmur() || table().size().hashes != kBitFileHashes) {
    return absl::FailedPreconditionError(
        Concat("a bit file takes ", kBitFileHashes, " MurmurHash3 hashes"));
  }
  if (bits() % 8 != 0) {
    return absl::FailedPreconditionError(
        Concat("a bit file's size must be a multiple of 8 bits, not ", bits()));
  }
  return ReplaceFile(path,
                     table().array().padded_bytes().substr(0, bits() / 8));
}

absl::StatusOr<SlicedFilter> SlicedFilter::WithBits(uint64_t bits, int hashes,
                                                    uint64_t capacity) {
  URLSIEVE_ASSIGN(const BloomSize size, SizeByBits(bits, hashes, capacity));
  return EmptySliced(size);
}

absl::StatusOr<SlicedFilter> SlicedFilter::WithCapacity(uint64_t capacity,
                                                        double error) {
  URLSIEVE_ASSIGN(const BloomSize size, SizeByCapacity(capacity, error));
  return EmptySliced(size);
}

}  // namespace urlsieve
