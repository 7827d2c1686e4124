// The start of a database file. docs/file-format.md has the whole layout.
#ifndef URLSIEVE_DB_HEADER_H_
#define URLSIEVE_DB_HEADER_H_

#include <array>
#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/internal.h"

namespace urlsieve::db {

inline constexpr uint32_t kFormatVersion = 1;

// They follow the header in this order, and the blocks follow them.
enum Section : uint8_t {
  kCatalog,
  kRanges,
  kBlockFilter,
  kBlockShapes,
  kAllowFilter,
  kAllowShapes,
  kIndex,
  kSectionCount,
};

// Stored as it lies in memory.
struct Header {
  struct Extent {
    uint64_t size = 0;
    uint64_t checksum = 0;
  };

  // Checks all that the header alone can show. `bytes` may be too short.
  URLSIEVE_INTERNAL static absl::StatusOr<Header> Parse(std::string_view bytes,
                                                        uint64_t file_size);

  // Sets the checksum, once the other fields are final.
  void Seal();
  std::string_view bytes() const;

  std::array<char, 8> magic = {'U', 'R', 'L', 'S', 'I', 'E', 'V', 'E'};
  uint32_t version = kFormatVersion;
  uint32_t hash_mask = UINT32_MAX;  // See PlacementHash.
  uint64_t id = 0;
  uint64_t file_size = 0;
  std::array<Extent, kSectionCount> sections{};
  uint64_t checksum = 0;
};
static_assert(sizeof(Header) == 152);

uint64_t Checksum(std::string_view bytes);

// The error for a part of the file that fails its checksum or makes no sense.
absl::Status Damaged(std::string_view part);

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_HEADER_H_
