// Who may use the service.
#ifndef URLSIEVE_TOOLS_SERVE_ACCESS_H_
#define URLSIEVE_TOOLS_SERVE_ACCESS_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "serve/http.h"

namespace urlsieve::cli::serve {

// Errors name the file and never quote it.
absl::StatusOr<std::string> ReadToken(const std::string& path);

// Refuses a request that lacks "Authorization: Bearer TOKEN".
std::optional<Response> CheckToken(const Request& request,
                                   const std::string& token);

// Refuses a request for a host that could be in the public DNS. A web page can
// point its own name at loopback, and so read from a service that has no token.
std::optional<Response> CheckHost(const Request& request);

}  // namespace urlsieve::cli::serve

#endif  // URLSIEVE_TOOLS_SERVE_ACCESS_H_
