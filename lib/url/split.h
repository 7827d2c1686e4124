// Splits a URL where a browser would, decoding nothing.
#ifndef URLSIEVE_URL_SPLIT_H_
#define URLSIEVE_URL_SPLIT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace urlsieve::url {

struct RawParts {
  std::string_view scheme;  // As written; empty if there was none.
  std::string_view host;
  std::string_view tail;  // Path, query and fragment.
  bool has_userinfo = false;
  // The host is followed by "\.", which may be a defanged dot.
  bool may_be_defanged = false;
};

// Drops trailing controls and spaces, and every TAB, CR and LF, as a browser
// does. The result points into `text` or `scratch`.
std::string_view StripWhitespace(std::string_view text, std::string& scratch);

// Also restores a defanged URL, and brackets a bare IPv6 address. The parts
// point into `url` or `scratch`.
absl::StatusOr<RawParts> Split(std::string_view url, std::string& scratch);

}  // namespace urlsieve::url

#endif  // URLSIEVE_URL_SPLIT_H_
