#ifndef URLSIEVE_UNPACK_OFFICE_H_
#define URLSIEVE_UNPACK_OFFICE_H_

#include <string_view>

namespace urlsieve::unpack {

// Whether a compound file is, or holds, an encrypted document of Word, Excel or
// PowerPoint.
bool IsEncryptedOfficeFile(std::string_view file);

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_OFFICE_H_
