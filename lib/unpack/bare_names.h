// Links with no scheme and no "www.", such as "bad.example/login".
#ifndef URLSIEVE_UNPACK_BARE_NAMES_H_
#define URLSIEVE_UNPACK_BARE_NAMES_H_

#include <string_view>

#include "unpack/links.h"

namespace urlsieve::unpack {

// The size of the host that `link` starts with, or zero if it is likelier a
// file's name or two words: a name needs a top-level domain that exists.
size_t BareHostSize(std::string_view link);

// Adds those that a mail program would make of the words of `text`, which is at
// `offset` in its part. In HTML, it holds no tag.
void FindBareNames(std::string_view text, size_t offset, bool is_html,
                   Links& links);

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_BARE_NAMES_H_
