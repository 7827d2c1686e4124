#ifndef URLSIEVE_TOOLS_SAME_FILE_H_
#define URLSIEVE_TOOLS_SAME_FILE_H_

#include <filesystem>
#include <string>

#include "absl/status/status.h"

namespace urlsieve::cli {

// Fails if writing `output` would replace `input`.
inline absl::Status RefuseToOverwrite(const std::string& input,
                                      const std::string& output) {
  std::error_code missing;
  if (!std::filesystem::equivalent(input, output, missing)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(output +
                                    ": is an input too, and would be lost");
}

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_SAME_FILE_H_
