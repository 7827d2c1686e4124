#include "squid/watch.h"

#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <utility>

namespace urlsieve::cli::squid {
namespace {

constexpr int kMostTicksToRest = 3;
constexpr std::chrono::seconds kFirstPause{1};
constexpr std::chrono::seconds kLongestPause{30};

std::atomic<unsigned> hangups = 0;

}  // namespace

void Watch::HeedHangups() {
  struct sigaction action{};
  action.sa_handler = [](int) { ++hangups; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGHUP, &action, nullptr);
}

Watch::Watch(std::vector<std::string> paths,
             std::optional<Clock::duration> interval)
    : paths_(std::move(paths)),
      interval_(interval),
      seen_(Look()),
      hangups_seen_(hangups) {}

bool Watch::Due() {
  Versions versions = Look();
  const bool at_rest = versions == seen_;
  seen_ = std::move(versions);
  if (!at_rest && ++ticks_since_change_ < kMostTicksToRest) return false;
  const unsigned count = hangups;
  const bool hung_up = std::exchange(hangups_seen_, count) != count;
  const bool changed = std::exchange(ticks_since_change_, 0) > 0;
  if (changed || hung_up) next_ = Clock::now();
  return Clock::now() >= next_;
}

void Watch::NoteReading(bool succeeded) {
  if (succeeded) {
    pause_ = {};
    next_ = interval_ ? Clock::now() + *interval_ : Clock::time_point::max();
  } else {
    pause_ =
        std::clamp<Clock::duration>(2 * pause_, kFirstPause, kLongestPause);
    next_ = Clock::now() + pause_;
  }
}

Watch::Versions Watch::Look() const {
  Versions versions;
  const auto note = [&versions](const std::string& path) {
    struct stat info{};
    if (stat(path.c_str(), &info) != 0 || S_ISDIR(info.st_mode)) return;
    versions[path] = {info.st_ino, info.st_size, info.st_ctim.tv_sec,
                      info.st_ctim.tv_nsec};
  };
  for (const std::string& path : paths_) {
    note(path);
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator entry(path, error), end;
         !error && entry != end; entry.increment(error)) {
      note(entry->path());
    }
  }
  return versions;
}

}  // namespace urlsieve::cli::squid
