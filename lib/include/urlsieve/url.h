#ifndef URLSIEVE_URL_H_
#define URLSIEVE_URL_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "urlsieve/export.h"

namespace urlsieve {

inline constexpr size_t kMaxUrlBytes = size_t{2} << 20;

// Returns `scheme://host/path[?query]`, the form in which URLs and rules are
// compared, or says why `url` is not a web URL. The result is a lookup key,
// never a URL to fetch. Thread-safe.
URLSIEVE_EXPORT absl::StatusOr<std::string> Canonicalize(std::string_view url);

}  // namespace urlsieve

#endif  // URLSIEVE_URL_H_
