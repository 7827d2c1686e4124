#ifndef URLSIEVE_UNPACK_EMBEDDED_H_
#define URLSIEVE_UNPACK_EMBEDDED_H_

#include <string_view>

#include "unpack/opener.h"

namespace urlsieve::unpack {

// Opens the files that lie within other bytes: a zip in a program, or anything
// in base64 in a page. `format` is what a search of the bytes met, if anything.
void ReadEmbedded(std::string_view format, std::string_view bytes,
                  Opener& opener);

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_EMBEDDED_H_
