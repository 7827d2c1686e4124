#ifndef URLSIEVE_UNPACK_MAILBOX_H_
#define URLSIEVE_UNPACK_MAILBOX_H_

#include "io/buffer.h"
#include "unpack/opener.h"

namespace urlsieve::unpack {

// Reads an mbox, and holds one message at a time.
void ReadMailbox(io::Buffer& mailbox, Opener& opener);

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_MAILBOX_H_
