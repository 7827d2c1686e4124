#ifndef URLSIEVE_BASE_REPLACE_FILE_H_
#define URLSIEVE_BASE_REPLACE_FILE_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "base/internal.h"

namespace urlsieve {

// Makes `path` hold `pieces`, one after another. Whatever fails, and whoever
// else writes at the same time, the path holds a whole old or a whole new file.
// The new file keeps the old one's owner and permissions, and a symbolic link
// is followed. Anything but a regular file at `path` is refused.
URLSIEVE_INTERNAL absl::Status ReplaceFile(
    const std::string& path, std::span<const std::string_view> pieces);

inline absl::Status ReplaceFile(const std::string& path,
                                std::string_view contents) {
  return ReplaceFile(path, std::span(&contents, 1));
}

}  // namespace urlsieve

#endif  // URLSIEVE_BASE_REPLACE_FILE_H_
