#ifndef URLSIEVE_UNPACK_PDF_H_
#define URLSIEVE_UNPACK_PDF_H_

#include <string_view>

#include "unpack/opener.h"

namespace urlsieve::unpack {

// Searches the strings of a PDF that starts at its header, and opens its
// streams. Of a damaged one, it reads what it can.
void ReadPdf(std::string_view bytes, Opener& opener);

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_PDF_H_
