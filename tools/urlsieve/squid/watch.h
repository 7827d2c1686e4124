// Tells when files are due to be read again.
#ifndef URLSIEVE_TOOLS_SQUID_WATCH_H_
#define URLSIEVE_TOOLS_SQUID_WATCH_H_

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace urlsieve::cli::squid {

// Make it before the first reading, so that no change is missed.
class Watch {
 public:
  using Clock = std::chrono::steady_clock;

  // How often to ask Due().
  static constexpr std::chrono::milliseconds kTick{200};

  // From now on SIGHUP makes every watch due, and does not end the process.
  static void HeedHangups();

  // A folder stands for all that it holds. With `interval`, the watch is also
  // due that long after each reading.
  explicit Watch(std::vector<std::string> paths,
                 std::optional<Clock::duration> interval = std::nullopt);

  // True until NoteReading(). A file that is being written first gets a few
  // ticks to come to rest.
  bool Due();

  // After failures the watch is due again, at longer and longer pauses.
  void NoteReading(bool succeeded);

 private:
  // Inode, size and time of change, by path.
  using Versions =
      std::map<std::string, std::tuple<uint64_t, int64_t, int64_t, int64_t>>;

  Versions Look() const;

  std::vector<std::string> paths_;
  std::optional<Clock::duration> interval_;
  Versions seen_;
  int ticks_since_change_ = 0;  // Zero once the change has been reported.
  unsigned hangups_seen_;
  Clock::duration pause_{};
  Clock::time_point next_ = Clock::time_point::max();
};

}  // namespace urlsieve::cli::squid

#endif  // URLSIEVE_TOOLS_SQUID_WATCH_H_
