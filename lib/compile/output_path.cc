#include "compile/output_path.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/file.h"
#include "base/status.h"
#include "db/header.h"

namespace urlsieve {
namespace {

namespace fs = std::filesystem;

// Damage may have hit the start too, and a crash can leave zeros.
bool StartsAsDatabase(std::string_view start) {
  if (start.find_first_not_of('\0') == start.npos) return true;
  size_t differences = 0;
  for (size_t i = 0; i < std::min(start.size(), db::kMagic.size()); ++i) {
    differences += start[i] != db::kMagic[i] ? 1 : 0;
  }
  // No text has the zeros of the format's version.
  const bool is_binary = start.contains('\0');
  return is_binary ? differences <= 2
                   : differences == 0 && start.size() <= db::kMagic.size() + 1;
}

absl::Status Check(const std::string& path) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::path(".") / path, error);
  if (error) return absl::InvalidArgumentError(error.message());
  const fs::path folder = target.parent_path() / "";
  if (faccessat(AT_FDCWD, folder.c_str(), W_OK | X_OK, AT_EACCESS) != 0) {
    return About("cannot write in its folder", ErrnoError());
  }
  if (!fs::exists(target, error)) return absl::OkStatus();
  URLSIEVE_ASSIGN(const File file, File::Open(target));
  std::string start(std::min<uint64_t>(file.size(), db::Header::kBytes), '\0');
  URLSIEVE_TRY(file.ReadAt(0, start));
  if (StartsAsDatabase(start)) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "is not a urlsieve database, and would be lost; remove it first if that "
      "is meant");
}

}  // namespace

absl::Status CheckOutputPath(const std::string& path) {
  return About(path, Check(path));
}

}  // namespace urlsieve
