#ifndef URLSIEVE_URL_HOST_H_
#define URLSIEVE_URL_HOST_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "base/internal.h"

namespace urlsieve::url {

// Sets `out` to the canonical form of a host as it stands in a URL.
absl::Status CanonicalizeHost(std::string_view raw, std::string& out);

// Whether a canonical host is an IPv4 or IPv6 address.
URLSIEVE_INTERNAL bool IsAddress(std::string_view host);

}  // namespace urlsieve::url

#endif  // URLSIEVE_URL_HOST_H_
