// Work that goes on beside the requests, so that none of them waits for it.
#ifndef URLSIEVE_TOOLS_SQUID_PERIODIC_TASK_H_
#define URLSIEVE_TOOLS_SQUID_PERIODIC_TASK_H_

#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "absl/status/status.h"
#include "output.h"

namespace urlsieve::cli::squid {

// Calls `step` after each `pause`, until the thread is destroyed.
inline std::jthread Repeat(std::chrono::milliseconds pause,
                           std::function<void()> step) {
  return std::jthread(
      [pause, step = std::move(step)](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any sleeper;
        while (!sleeper.wait_for(lock, stop, pause,
                                 [&] { return stop.stop_requested(); })) {
          try {
            step();
          } catch (const std::exception& error) {
            PrintError(absl::InternalError(error.what()));
          }
        }
      });
}

// Tells standard error, which is Squid's cache.log, of a failure once for as
// long as it lasts.
class FailureLog {
 public:
  void Note(const absl::Status& status) {
    if (std::exchange(last_, status) != status && !status.ok()) {
      PrintError(status);
    }
  }

 private:
  absl::Status last_;
};

}  // namespace urlsieve::cli::squid

#endif  // URLSIEVE_TOOLS_SQUID_PERIODIC_TASK_H_
