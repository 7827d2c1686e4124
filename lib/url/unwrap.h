// Undoes, offline, the links that mail gateways and redirectors wrap around
// other links. Only known wrappers count: a search for a URL is not a visit.
#ifndef URLSIEVE_URL_UNWRAP_H_
#define URLSIEVE_URL_UNWRAP_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/internal.h"
#include "url/wrapper_decoders.h"

namespace urlsieve::url {

// How many wrappers, one inside another, are undone.
inline constexpr int kMaxWrapDepth = 8;

// One kind of wrapped link.
struct Wrapper {
  // With its subdomains. After a "*", any text may start the first label.
  std::string host;
  void (*decode)(const WrappedUrl&, Targets&) = nullptr;

  // With no decoder, these say where the link is.
  std::vector<std::string> segments = {};  // That the path starts with, or "*".
  std::string parameter = {};              // If empty, the link is in the path.
  std::string prefix = {};                 // What comes before it there.
  bool is_base64 = false;
  bool is_one_segment = false;
};

// Reads forms such as "gateway.example/*/click?u={url}". See docs/wrappers.md.
URLSIEVE_INTERNAL absl::StatusOr<std::vector<Wrapper>> ParseWrappers(
    std::span<const std::string> forms);

// In the rest, `own` are the wrappers beyond the known ones.

// Appends the links that one layer wraps: more than one where the reading is
// ambiguous, such as a repeated parameter. They need not be web URLs.
//
// `host` and `path` are canonical. `raw_tail` is the URL's own text from the
// end of the authority, fragment included, without its tabs and newlines.
void Unwrap(std::string_view host, std::string_view path,
            std::string_view raw_tail, Targets& targets,
            std::span<const Wrapper> own = {});

// Whether Unwrap could find anything on this canonical host.
bool IsWrapperHost(std::string_view host, std::span<const Wrapper> own = {});

// Unwrap finds nothing but on such a domain or its subdomains, and under such a
// first segment of the path.
struct WrapperPlace {
  std::string domain;
  std::string segment = {};  // In any case. If empty, any will do.
};
std::vector<WrapperPlace> WrapperPlaces(std::span<const Wrapper> own = {});

}  // namespace urlsieve::url

#endif  // URLSIEVE_URL_UNWRAP_H_
