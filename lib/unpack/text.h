#ifndef URLSIEVE_UNPACK_TEXT_H_
#define URLSIEVE_UNPACK_TEXT_H_

#include <string_view>

#include "unpack/label.h"
#include "unpack/links.h"
#include "unpack/opener.h"

namespace urlsieve::unpack {

// Searches a mail's text, markup or a calendar, as its reader would see it.
void ReadText(const Label& label, std::string_view bytes, Opener& opener);

// The links in attributes, if the part is markup.
Links MarkupLinks(const Label& label, std::string_view text, Opener& opener);

// Those, and the bare names that a mail program would make links of.
Links LinksOf(const Label& label, std::string_view text, Opener& opener);

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_TEXT_H_
