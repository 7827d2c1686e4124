#ifndef URLSIEVE_REMOTE_BREAKER_H_
#define URLSIEVE_REMOTE_BREAKER_H_

#include <chrono>
#include <mutex>

#include "absl/status/status.h"
#include "remote/backoff.h"

namespace urlsieve::remote {

// Keeps callers from waiting for a server that has just failed. After each
// pause it lets one of them find out whether the server is back. Thread-safe.
class Breaker {
 public:
  // The server's last failure, unless the caller may go ahead and Report().
  absl::Status Admit() {
    const std::lock_guard lock(mutex_);
    if (failure_.ok()) return absl::OkStatus();
    if (is_trying_ || backoff_.IsPaused()) return failure_;
    is_trying_ = true;
    return absl::OkStatus();
  }

  void Report(const absl::Status& outcome, Clock::duration waited) {
    const std::lock_guard lock(mutex_);
    failure_ = outcome;
    is_trying_ = false;
    if (outcome.ok()) {
      backoff_.Reset();
    } else if (!backoff_.IsPaused()) {  // Failures at one time count once.
      backoff_.Pause(waited);
    }
  }

 private:
  std::mutex mutex_;
  absl::Status failure_;
  bool is_trying_ = false;
  Backoff backoff_{std::chrono::milliseconds(50), std::chrono::seconds(15)};
};

}  // namespace urlsieve::remote

#endif  // URLSIEVE_REMOTE_BREAKER_H_
