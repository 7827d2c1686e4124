#include "filter/envelope.h"

#include <xxhash.h>

#include <cstring>

#include "base/bytes.h"
#include "base/status.h"

namespace urlsieve::filter_internal {
namespace {

constexpr std::string_view kMagic = "SIEVEFLT";
constexpr uint32_t kVersion = 1;
constexpr size_t kKindOffset = 12;
constexpr size_t kSizeOffset = 16;
constexpr size_t kChecksumBytes = 8;

uint64_t Checksum(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace

std::string BeginEnvelope(FilterKind kind, uint64_t bits) {
  constexpr size_t kRoomForFields = 4096;
  std::string bytes(kMagic);
  bytes.reserve(bits / 8 + kRoomForFields);
  AppendFixed(kVersion, bytes);
  AppendFixed(static_cast<uint32_t>(kind), bytes);
  bytes.resize(kHeaderBytes);
  return bytes;
}

std::string SealEnvelope(std::string bytes) {
  const uint64_t size = bytes.size() + kChecksumBytes;
  std::memcpy(&bytes[kSizeOffset], &size, sizeof size);
  AppendFixed(Checksum(bytes), bytes);
  return bytes;
}

absl::Status CheckHeader(std::string_view header, uint64_t size) {
  if (size == 0) return absl::DataLossError("empty, and so not a filter");
  if (!kMagic.starts_with(header.substr(0, kMagic.size()))) {
    return absl::InvalidArgumentError("not a saved urlsieve filter");
  }
  if (size < kHeaderBytes + kChecksumBytes) {
    return absl::DataLossError("the filter is truncated");
  }
  const auto version = LoadFixed<uint32_t>(&header[kMagic.size()]);
  if (version != kVersion) {
    return absl::UnimplementedError(
        Concat("the filter has format version ", version,
               ", and this urlsieve reads version ", kVersion));
  }
  const auto stated = LoadFixed<uint64_t>(&header[kSizeOffset]);
  if (size != stated) {
    return absl::DataLossError(
        Concat("the filter is ", size < stated ? "truncated" : "damaged",
               ": it has ", size, " bytes, and should have ", stated));
  }
  return absl::OkStatus();
}

absl::StatusOr<Contents> OpenEnvelope(std::string_view bytes) {
  URLSIEVE_TRY(CheckHeader(bytes, bytes.size()));
  const size_t end = bytes.size() - kChecksumBytes;
  if (LoadFixed<uint64_t>(&bytes[end]) != Checksum(bytes.substr(0, end))) {
    return absl::DataLossError("the filter is damaged: its checksum is wrong");
  }
  const auto kind = LoadFixed<uint32_t>(&bytes[kKindOffset]);
  if (kind < static_cast<uint32_t>(FilterKind::kClassic) ||
      kind > static_cast<uint32_t>(FilterKind::kRibbon)) {
    return absl::UnimplementedError(Concat("unknown kind of filter: ", kind));
  }
  return Contents{static_cast<FilterKind>(kind),
                  bytes.substr(kHeaderBytes, end - kHeaderBytes)};
}

absl::Status MalformedFilter() {
  return absl::DataLossError("the filter is damaged: its fields disagree");
}

}  // namespace urlsieve::filter_internal
