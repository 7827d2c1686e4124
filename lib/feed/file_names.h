// Tells the file names in a list of indicators from its host names.
#ifndef URLSIEVE_FEED_FILE_NAMES_H_
#define URLSIEVE_FEED_FILE_NAMES_H_

#include <string_view>

#include "base/internal.h"

namespace urlsieve::feed {

// Whether it is a bare name whose ending is a file's, and no top-level domain.
bool IsFileName(std::string_view entry);

// Whether its ending is both, as "zip" is.
URLSIEVE_INTERNAL bool MayBeFileName(std::string_view entry);

// As ".zip" or "*.zip": a type of file, or a top-level domain.
bool IsOnlyEnding(std::string_view entry);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_FILE_NAMES_H_
