#ifndef URLSIEVE_UNPACK_HTML_LINKS_H_
#define URLSIEVE_UNPACK_HTML_LINKS_H_

#include <string_view>

#include "absl/status/status.h"
#include "unpack/budget.h"
#include "unpack/links.h"

namespace urlsieve::unpack {

// Adds the links in the attributes of HTML or XML, as a browser resolves them.
//
// It looks for the attributes alone, and follows no tags. Programs differ over
// what is a comment or a script, and no unclosed quote can hide a link from it.
absl::Status FindAttributeLinks(std::string_view markup, const Budget& budget,
                                Links& links);

// The URLs that a link's `target` can stand for, the likeliest first. `base` is
// an absolute URL, or empty.
std::vector<std::string> ResolveLink(std::string_view target,
                                     std::string_view base);

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_HTML_LINKS_H_
