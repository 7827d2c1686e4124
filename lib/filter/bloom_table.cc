#include "filter/bloom_table.h"

#include <xxhash.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "filter/envelope.h"

namespace urlsieve::filter_internal {
namespace {

// Tells one list of functions from another, since a filter read back with the
// wrong ones would miss its keys. Zero stands for MurmurHash3.
uint64_t Fingerprint(const BloomTable::Functions& functions) {
  if (functions.empty()) return 0;
  std::string results;
  for (const auto& function : functions) {
    AppendFixed(function("0123456789abcdef0123456789abcdef"), results);
  }
  return XXH3_64bits(results.data(), results.size()) | 1;
}

struct Stored {
  BloomSize size;
  uint64_t keys;
  std::string_view array;
};

absl::StatusOr<Stored> Parse(FilterKind kind, ByteReader& reader,
                             const BloomTable::Functions& functions) {
  const auto bits = reader.Fixed<uint64_t>();
  const auto hashes = reader.Fixed<uint64_t>();
  const auto capacity = reader.Fixed<uint64_t>();
  const auto keys = reader.Fixed<uint64_t>();
  const auto fingerprint = reader.Fixed<uint64_t>();
  const std::string_view array = reader.Bytes(BitArray::PaddedBytes(bits));
  if (!reader.ok() || !CheckBits(bits).ok() || hashes < 1 ||
      hashes > kMaxFilterHashes ||
      (kind == FilterKind::kSliced && bits % hashes != 0)) {
    return MalformedFilter();
  }
  if (fingerprint != Fingerprint(functions)) {
    return absl::FailedPreconditionError(
        "the filter was made with other hash functions");
  }
  return Stored{{bits, static_cast<int>(hashes), capacity}, keys, array};
}

}  // namespace

BloomTable::BloomTable(FilterKind kind, const BloomSize& size, BitArray array,
                       uint64_t keys, Functions functions)
    : kind_(kind),
      size_(size),
      probes_(size.hashes,
              kind == FilterKind::kSliced ? size.bits / size.hashes : size.bits,
              kind == FilterKind::kSliced),
      array_(std::move(array)),
      keys_(keys),
      functions_(std::move(functions)) {}

absl::StatusOr<BloomTable> BloomTable::Read(FilterKind kind,
                                            ByteReader& reader) {
  URLSIEVE_ASSIGN(const Stored stored, Parse(kind, reader, {}));
  return BloomTable(kind, stored.size,
                    BitArray(stored.size.bits, std::string(stored.array), 0),
                    stored.keys);
}

absl::StatusOr<BloomTable> BloomTable::Adopt(FilterKind kind,
                                             std::string&& file,
                                             std::string_view body,
                                             Functions functions) {
  ByteReader reader(body);
  URLSIEVE_ASSIGN(const Stored stored, Parse(kind, reader, functions));
  if (!reader.rest().empty()) return MalformedFilter();
  const size_t offset = stored.array.data() - file.data();
  return BloomTable(kind, stored.size,
                    BitArray(stored.size.bits, std::move(file), offset),
                    stored.keys, std::move(functions));
}

void BloomTable::AppendTo(std::string& out) const {
  AppendFixed(size_.bits, out);
  AppendFixed<uint64_t>(size_.hashes, out);
  AppendFixed(size_.capacity, out);
  AppendFixed(keys_, out);
  AppendFixed(Fingerprint(functions_), out);
  out += array_.padded_bytes();
}

bool BloomTable::TestWithFunctions(std::string_view key) const {
  return std::ranges::all_of(functions_, [&](const auto& function) {
    return TestBit(array_.data(), function(key) % size_.bits);
  });
}

void BloomTable::MayContainBatch(std::span<const std::string_view> keys,
                                 std::span<bool> answers) const {
  assert(answers.size() >= keys.size());
  if (uses_murmur()) {
    TestKeys(probes_, array_.data(), keys, answers.data());
    return;
  }
  for (size_t i = 0; i < keys.size(); ++i) {
    answers[i] = TestWithFunctions(keys[i]);
  }
}

void BloomTable::AddBatch(std::span<const std::string_view> keys) {
  keys_ += keys.size();
  if (uses_murmur()) SetKeys(probes_, array_.data(), keys);
  for (const auto& function : functions_) {
    for (const std::string_view key : keys) {
      SetBit(array_.data(), function(key) % size_.bits);
    }
  }
}

FilterInfo BloomTable::info() const {
  const uint64_t slice = probes_.modulus;
  const uint64_t slices = size_.bits / slice;
  uint64_t ones = 0;
  double error = 1;
  for (uint64_t i = 0; i < slices; ++i) {
    const uint64_t count = array_.Count(i * slice, (i + 1) * slice);
    ones += count;
    error *= std::pow(static_cast<double>(count) / slice,
                      static_cast<double>(size_.hashes) / slices);
  }
  const double fill = static_cast<double>(ones) / size_.bits;
  return {.kind = kind_,
          .bits = size_.bits,
          .keys = keys_,
          .capacity = size_.capacity,
          // Repeated keys raise the count, but fill nothing.
          .over_capacity =
              keys_ > size_.capacity && fill > LeastFillAtCapacity(size_),
          .hashes = size_.hashes,
          .fill = fill,
          .expected_error = error};
}

}  // namespace urlsieve::filter_internal
