#ifndef URLSIEVE_URL_QUERY_LINKS_H_
#define URLSIEVE_URL_QUERY_LINKS_H_

#include <string>
#include <string_view>
#include <vector>

namespace urlsieve::url {

// Appends the URLs that are values in the query of `url`, and in theirs: where
// an open redirect would lead. It stops at a few dozen. A search engine's page
// of results leads nowhere.
void AppendQueryLinks(std::string_view url, std::vector<std::string>& links);

}  // namespace urlsieve::url

#endif  // URLSIEVE_URL_QUERY_LINKS_H_
