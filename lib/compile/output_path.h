#ifndef URLSIEVE_COMPILE_OUTPUT_PATH_H_
#define URLSIEVE_COMPILE_OUTPUT_PATH_H_

#include <string>

#include "absl/status/status.h"
#include "base/internal.h"

namespace urlsieve {

// Fails if a database cannot be written at `path`, or would destroy a file that
// is not one. An empty file or a damaged database may be replaced.
URLSIEVE_INTERNAL absl::Status CheckOutputPath(const std::string& path);

}  // namespace urlsieve

#endif  // URLSIEVE_COMPILE_OUTPUT_PATH_H_
