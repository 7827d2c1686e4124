#ifndef URLSIEVE_TESTS_SUPPORT_URL_PARTS_H_
#define URLSIEVE_TESTS_SUPPORT_URL_PARTS_H_

#include <string>
#include <string_view>

#include "url/url.h"

namespace urlsieve::testing {

// All that the rest of the library reads from a URL.
inline std::string UrlParts(std::string_view text,
                            url::Url::Shortcuts shortcuts) {
  url::Url url(shortcuts);
  if (!url.Parse(text).ok()) return "invalid";
  std::string all = url.ToString();
  for (const std::string_view part :
       {url.paths().unresolved, url.raw().scheme, url.StrippedTail()}) {
    all.append(" ").append(part);
  }
  return all + (url.LooksLikeProse() ? " prose" : "");
}

}  // namespace urlsieve::testing

#endif  // URLSIEVE_TESTS_SUPPORT_URL_PARTS_H_
