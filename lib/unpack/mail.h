#ifndef URLSIEVE_UNPACK_MAIL_H_
#define URLSIEVE_UNPACK_MAIL_H_

#include <string_view>

#include "unpack/opener.h"

namespace urlsieve::unpack {

// Opens each part of one message, and searches all that lies between them.
void ReadMail(std::string_view message, Opener& opener);

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_MAIL_H_
