#ifndef URLSIEVE_URL_PATH_H_
#define URLSIEVE_URL_PATH_H_

#include <string>
#include <string_view>

namespace urlsieve::url {

// Sets `path` to the canonical form of `raw`, which is empty or starts with a
// slash. If a ".." appeared only once the path was decoded, a server may or may
// not resolve it, and `unresolved` gets the path with it left in. Otherwise
// `unresolved` is cleared.
void CanonicalizePath(std::string_view raw, std::string& path,
                      std::string& unresolved);

// Sets `query` to the canonical form of `raw`, the text after the '?'.
void CanonicalizeQuery(std::string_view raw, std::string& query);

}  // namespace urlsieve::url

#endif  // URLSIEVE_URL_PATH_H_
