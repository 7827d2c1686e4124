// Undoes, offline, the links that mail gateways and redirectors wrap around
// other links. Only known wrappers count: a search for a URL is not a visit.
#ifndef URLSIEVE_URL_UNWRAP_H_
#define URLSIEVE_URL_UNWRAP_H_

#include <string>
#include <string_view>
#include <vector>

namespace urlsieve::url {

// How many wrappers, one inside another, are undone.
inline constexpr int kMaxWrapDepth = 8;

// Appends the links that one layer wraps: more than one where the reading is
// ambiguous, such as a repeated parameter. They need not be web URLs.
//
// `host` and `path` are canonical. `raw_tail` is the URL's own text from the
// end of the authority, fragment included, without its tabs and newlines.
void Unwrap(std::string_view host, std::string_view path,
            std::string_view raw_tail, std::vector<std::string>& targets);

// Whether Unwrap could find anything on this canonical host.
bool IsWrapperHost(std::string_view host);

// Every wrapper host is one of these or a subdomain of one.
std::vector<std::string> WrapperDomains();

}  // namespace urlsieve::url

#endif  // URLSIEVE_URL_UNWRAP_H_
