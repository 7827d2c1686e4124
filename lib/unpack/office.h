#ifndef URLSIEVE_UNPACK_OFFICE_H_
#define URLSIEVE_UNPACK_OFFICE_H_

#include <string_view>

#include "absl/status/status.h"

namespace urlsieve::unpack {

// Fails if a compound file has links out of sight: in an encrypted document of
// Word, Excel or PowerPoint, or in a compressed stream.
absl::Status CheckOfficeFile(std::string_view file);

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_OFFICE_H_
