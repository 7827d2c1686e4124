#include "jobs/walker.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

namespace urlsieve::cli {
namespace {

constexpr uint64_t kPartBytes = uint64_t{16} << 20;

}  // namespace

Walker::Walker(const std::vector<std::string>& paths, MayCut may_cut)
    : may_cut_(std::move(may_cut)) {
  for (const std::string& path : paths) pending_.push_back({path, true});
  std::ranges::reverse(pending_);
  fstat(STDOUT_FILENO, &output_);
}

std::optional<Job> Walker::Next() {
  const std::lock_guard lock(mutex_);
  while (!pending_.empty()) {
    const Entry entry = std::move(pending_.back());
    pending_.pop_back();
    if (std::optional<Job> job = Visit(entry)) {
      job->number = jobs_++;
      return job;
    }
  }
  return std::nullopt;
}

std::optional<Job> Walker::Visit(const Entry& entry) {
  Job job = {.path = entry.path, .begin = entry.begin, .error = {}};
  if (entry.path == kStandardInput) return job;
  struct stat file = {};
  if ((entry.given ? stat : lstat)(entry.path.c_str(), &file) != 0) {
    job.error = absl::UnavailableError(std::generic_category().message(errno));
  } else if (S_ISDIR(file.st_mode)) {
    job.error = List(entry.path);
    if (job.error.ok()) return std::nullopt;
  } else if (S_ISREG(file.st_mode)) {
    // Reading our own output would find what it has found, without end.
    if (file.st_dev == output_.st_dev && file.st_ino == output_.st_ino) {
      ++skipped_;
      return std::nullopt;
    }
    if (std::cmp_greater(file.st_size, entry.begin + kPartBytes) &&
        (entry.begin > 0 || may_cut_(entry.path))) {
      job.end = entry.begin + kPartBytes;
      pending_.push_back({entry.path, true, job.end});
    }
  } else if (!entry.given) {
    ++skipped_;
    return std::nullopt;
  } else if (!S_ISFIFO(file.st_mode)) {
    job.error = absl::InvalidArgumentError(
        "not a file, a directory or a pipe; give it as standard input");
  }
  return job;
}

absl::Status Walker::List(const std::string& directory) {
  const size_t first = pending_.size();
  std::error_code error;
  for (std::filesystem::directory_iterator entry(directory, error), end;
       !error && entry != end; entry.increment(error)) {
    pending_.push_back({entry->path()});
  }
  std::ranges::sort(pending_.begin() + first, pending_.end(), std::greater(),
                    &Entry::path);
  return error ? absl::UnavailableError(error.message()) : absl::OkStatus();
}

}  // namespace urlsieve::cli
