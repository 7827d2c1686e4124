// A screener that follows its database and its lists as they change.
#ifndef URLSIEVE_TOOLS_SQUID_LIVE_SCREENER_H_
#define URLSIEVE_TOOLS_SQUID_LIVE_SCREENER_H_

#include <atomic>
#include <cstdint>
#include <ctime>
#include <optional>
#include <thread>

#include "screening.h"
#include "squid/periodic_task.h"
#include "squid/watch.h"
#include "urlsieve/screener.h"

namespace urlsieve::cli::squid {

// Thread-safe. What fails to load is logged and tried again, and meanwhile the
// last good version stays in use.
class LiveScreener {
 public:
  // Tries to open once before it returns.
  explicit LiveScreener(ScreeningOptions options);

  // Null until the database and all lists have been read.
  const Screener* get() const { return is_open_ ? &*screener_ : nullptr; }

  uint64_t reloads() const { return reloads_; }
  uint64_t failures() const { return failures_; }

  // When the database in use was written or, if it is no file here, first seen.
  std::time_t database_time() const { return database_time_; }

 private:
  struct Watched {
    Watch watch;
    FailureLog log = {};
  };

  absl::Status LoadDatabase();
  absl::Status LoadLists();
  void Note(const absl::Status& outcome, Watched& watched);

  ScreeningOptions options_;
  std::atomic<bool> is_open_ = false;
  std::atomic<uint64_t> reloads_ = 0;
  std::atomic<uint64_t> failures_ = 0;
  std::atomic<std::time_t> database_time_ = 0;
  std::optional<uint64_t> database_id_;
  std::optional<Screener> screener_;

  // Apart, so that a slow server does not hold up a change to the lists.
  Watched database_;
  Watched lists_;
  std::jthread database_thread_;
  std::jthread lists_thread_;
};

}  // namespace urlsieve::cli::squid

#endif  // URLSIEVE_TOOLS_SQUID_LIVE_SCREENER_H_
