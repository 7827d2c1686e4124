// Reads the HTTP message that an ICAP request holds.
#ifndef URLSIEVE_TOOLS_ICAP_HTTP_MESSAGE_H_
#define URLSIEVE_TOOLS_ICAP_HTTP_MESSAGE_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "absl/status/status.h"

struct ci_request;

namespace urlsieve::icap {

// Empty if there is none. c-icap's own function drops the query.
std::string RequestUrl(ci_request* request);

// Fails if a response's headers show that its body cannot be read whole.
absl::Status CheckIsReadable(ci_request* request, uint64_t max_bytes);

absl::Status TooLarge(uint64_t max_bytes);

// Gives `use` a response's body in a form that a scan can read. A scan knows
// gzip and zstd by their signatures, but deflate and brotli have none. If it
// fails, `use` has been given what could be decoded.
absl::Status WithDecoded(ci_request* request, std::string_view body,
                         uint64_t max_bytes,
                         const std::function<void(std::string_view)>& use);

}  // namespace urlsieve::icap

#endif  // URLSIEVE_TOOLS_ICAP_HTTP_MESSAGE_H_
