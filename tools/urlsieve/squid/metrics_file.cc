#include "squid/metrics_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <filesystem>
#include <fstream>

#include "absl/cleanup/cleanup.h"
#include "base/replace_file.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli::squid {
namespace {

constexpr std::string_view kHeading = "# Kept by urlsieve squid.\n";
constexpr std::string_view kHelperLabel = "{helper=\"";

// Of the lock file. Helper N holds byte N, from 1, for as long as it lives.
constexpr int kTurnByte = 0;

struct flock ByteLock(int16_t type, uint64_t byte) {
  struct flock lock{};
  lock.l_type = type;
  lock.l_start = static_cast<off_t>(byte);
  lock.l_len = 1;
  return lock;
}

bool Lock(int fd, int command, int16_t type, int byte) {
  struct flock lock = ByteLock(type, byte);
  return fcntl(fd, command, &lock) == 0;
}

uint64_t LeadingNumber(std::string_view text) {
  uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace

MetricsFile::~MetricsFile() {
  if (lock_fd_ >= 0) close(lock_fd_);
}

absl::Status MetricsFile::Update(const Samples& totals, const Samples& gauges) {
  if (number_ == 0) URLSIEVE_TRY(Join());
  if (!Lock(lock_fd_, F_OFD_SETLKW, F_WRLCK, kTurnByte)) {
    return absl::ErrnoToStatus(errno, path_ + ".lock");
  }
  const absl::Cleanup end_turn = [this] {
    Lock(lock_fd_, F_OFD_SETLK, F_UNLCK, kTurnByte);
  };
  return Merge(totals, gauges);
}

absl::Status MetricsFile::Join() {
  const std::string lock_path = path_ + ".lock";
  if (lock_fd_ < 0) {
    // Whoever could read it could hold a lock on it.
    lock_fd_ = open(lock_path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock_fd_ < 0) return absl::ErrnoToStatus(errno, lock_path);
  }
  int number = 1;
  while (!Lock(lock_fd_, F_OFD_SETLK, F_WRLCK, number)) {
    if (errno != EAGAIN) return absl::ErrnoToStatus(errno, lock_path);
    ++number;
  }
  number_ = number;
  return absl::OkStatus();
}

absl::StatusOr<Samples> MetricsFile::Read() const {
  Samples samples;
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path_, error);
  if (size == 0 || error == std::errc::no_such_file_or_directory) {
    return samples;
  }
  if (error) return absl::InvalidArgumentError(path_ + ": " + error.message());
  std::ifstream file(path_);
  if (!file) return absl::ErrnoToStatus(errno, path_);
  std::string line(kHeading.size(), '\0');
  file.read(line.data(), std::ssize(line));
  if (line != kHeading) {
    return absl::FailedPreconditionError(
        path_ + ": holds something other than these metrics; left as it is");
  }
  while (std::getline(file, line)) {
    const size_t space = line.rfind(' ');
    if (line.starts_with('#') || space == line.npos) continue;
    samples[line.substr(0, space)] = LeadingNumber(line.substr(space + 1));
  }
  if (file.bad()) return absl::ErrnoToStatus(errno, path_);
  return samples;
}

absl::Status MetricsFile::Merge(const Samples& totals, const Samples& gauges) {
  URLSIEVE_ASSIGN(Samples samples, Read());
  std::erase_if(samples,
                [&](const auto& sample) { return IsStaleGauge(sample.first); });
  for (const auto& [series, total] : totals) {
    samples[series] += total - written_[series];
  }
  for (const auto& [series, value] : gauges) {
    const std::string_view name = NameOf(series);
    std::string labelled = Series(name, "helper", std::to_string(number_));
    if (name != series)
      labelled.replace(labelled.size() - 1, 1,
                       "," + series.substr(name.size() + 1));
    samples[labelled] = value;
  }
  URLSIEVE_TRY(
      ReplaceFile(path_, std::string(kHeading) + FormatSamples(samples)));
  written_ = totals;
  // Squid's umask would keep it from node_exporter.
  std::error_code error;
  std::filesystem::permissions(
      path_,
      std::filesystem::perms::group_read | std::filesystem::perms::others_read,
      std::filesystem::perm_options::add, error);
  return absl::ErrnoToStatus(error.value(), path_);
}

// True unless another helper holds its number: our own lock is in no one's way.
bool MetricsFile::IsStaleGauge(std::string_view series) const {
  series.remove_prefix(NameOf(series).size());
  if (!series.starts_with(kHelperLabel)) return false;
  struct flock lock =
      ByteLock(F_WRLCK, LeadingNumber(series.substr(kHelperLabel.size())));
  return fcntl(lock_fd_, F_OFD_GETLK, &lock) != 0 || lock.l_type == F_UNLCK;
}

}  // namespace urlsieve::cli::squid
