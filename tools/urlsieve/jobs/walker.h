#ifndef URLSIEVE_TOOLS_JOBS_WALKER_H_
#define URLSIEVE_TOOLS_JOBS_WALKER_H_

#include <sys/stat.h>

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace urlsieve::cli {

inline constexpr char kStandardInput[] = "-";

// A file, or a part of a large one: what one thread reads at a time.
struct Job {
  uint64_t number = 0;  // From 0, in the order of the output.
  std::string path;
  uint64_t begin = 0;
  uint64_t end = UINT64_MAX;
  absl::Status error;  // Why the path cannot be read.
};

// Hands out the files under some paths, by name and depth first. Thread-safe.
//
// A path that is given may be a symbolic link or a pipe. Within a directory,
// only regular files and directories count, so no loop or FIFO can hold it up.
class Walker {
 public:
  // Whether a large file may be cut into parts. It is asked once for each, with
  // the walker locked.
  using MayCut = std::function<bool(const std::string& path)>;

  Walker(const std::vector<std::string>& paths, MayCut may_cut);

  std::optional<Job> Next();

  // Links and special files passed over. Call it once the threads are done.
  uint64_t skipped() const { return skipped_; }

 private:
  struct Entry {
    std::string path;
    bool given = false;
    uint64_t begin = 0;  // Of the part to come.
  };

  // Returns nothing for a directory, and for what is skipped.
  std::optional<Job> Visit(const Entry& entry);
  absl::Status List(const std::string& directory);

  const MayCut may_cut_;
  std::mutex mutex_;
  std::vector<Entry> pending_;  // The next one last.
  uint64_t jobs_ = 0;
  uint64_t skipped_ = 0;
  struct stat output_ = {};
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_JOBS_WALKER_H_
