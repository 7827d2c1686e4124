// The URLs that a request asks about. Errors are for the client to read.
#ifndef URLSIEVE_TOOLS_SERVE_REQUEST_URLS_H_
#define URLSIEVE_TOOLS_SERVE_REQUEST_URLS_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "serve/http.h"

namespace urlsieve::cli::serve {

// From the query `url=...`, which is escaped as a form's is.
absl::StatusOr<std::string> UrlInQuery(std::string_view query);

// From X-Original-URL, and from the X-Forwarded- headers. A proxy sets one kind
// and passes on what its client has sent as the other, so all must be screened.
absl::StatusOr<std::vector<std::string>> UrlsInHeaders(const Request& request);

struct Batch {
  static constexpr size_t kMaxUrls = 100'000;

  std::vector<std::string_view> urls;
  std::shared_ptr<const void> storage;
};

// From {"urls": [...]}. Too many are kResourceExhausted.
absl::StatusOr<Batch> UrlsInJson(const std::string& body);

}  // namespace urlsieve::cli::serve

#endif  // URLSIEVE_TOOLS_SERVE_REQUEST_URLS_H_
