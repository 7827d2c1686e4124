#ifndef URLSIEVE_UNPACK_ARCHIVE_H_
#define URLSIEVE_UNPACK_ARCHIVE_H_

#include <string_view>

#include "io/decoders.h"
#include "unpack/opener.h"

namespace urlsieve::unpack {

// Opens each file of an archive, and returns how many there were.
size_t ReadMembers(io::Archive&& archive, Opener& opener);

void ReadZip(std::string_view bytes, Opener& opener);

// Opens each zip member in any bytes by its own header, with no directory.
// Returns whether there was one.
bool ReadZipMembers(std::string_view bytes, Opener& opener);

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_ARCHIVE_H_
