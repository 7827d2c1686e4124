#ifndef URLSIEVE_URL_QUERY_LINKS_H_
#define URLSIEVE_URL_QUERY_LINKS_H_

#include <string>
#include <string_view>
#include <vector>

#include "base/words.h"

namespace urlsieve::url {

// A value that is a link starts with one of these.
inline constexpr ByteSet kQueryLinkStarts("hHwW/%");

// Appends the URLs that are values in the query of `url`, and in theirs: where
// an open redirect would lead. It stops at a few dozen. A search engine's page
// of results leads nowhere.
void AppendQueryLinks(std::string_view url, std::vector<std::string>& links);

}  // namespace urlsieve::url

#endif  // URLSIEVE_URL_QUERY_LINKS_H_
