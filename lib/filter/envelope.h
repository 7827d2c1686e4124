// What surrounds every saved filter: a header before its body, and a checksum
// after. docs/filters.md gives the bytes.
#ifndef URLSIEVE_FILTER_ENVELOPE_H_
#define URLSIEVE_FILTER_ENVELOPE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "urlsieve/filter.h"

namespace urlsieve::filter_internal {

inline constexpr size_t kHeaderBytes = 24;

// Returns the header, to which the caller appends the body.
std::string BeginEnvelope(FilterKind kind, uint64_t bits);

// Fills in the size and appends the checksum.
std::string SealEnvelope(std::string bytes);

// Judges a file of `size` bytes by its first kHeaderBytes, or all that it has.
absl::Status CheckHeader(std::string_view header, uint64_t size);

struct Contents {
  FilterKind kind;
  std::string_view body;
};

// Verifies the header and the checksum.
absl::StatusOr<Contents> OpenEnvelope(std::string_view bytes);

// For a body that matches its checksum and yet makes no sense.
absl::Status MalformedFilter();

}  // namespace urlsieve::filter_internal

#endif  // URLSIEVE_FILTER_ENVELOPE_H_
