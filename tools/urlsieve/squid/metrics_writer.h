#ifndef URLSIEVE_TOOLS_SQUID_METRICS_WRITER_H_
#define URLSIEVE_TOOLS_SQUID_METRICS_WRITER_H_

#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>

#include "failure_log.h"
#include "live/periodic_task.h"
#include "metrics.h"
#include "squid/metrics_file.h"
#include "urlsieve/screener.h"

namespace urlsieve::cli::squid {

// Writes a helper's metrics every two seconds from a thread of its own. A
// failure to write is logged, and never stops the answers.
class MetricsWriter {
 public:
  MetricsWriter(std::string path, const Screener& screener);
  MetricsWriter(const MetricsWriter&) = delete;

  void CountHits(std::span<const Result> results) {
    metrics_.CountHits(results);
  }
  void CountDeclined(uint64_t requests) { declined_ += requests; }

  // Thread-safe.
  void Write() noexcept;

 private:
  absl::Status Update();

  Metrics metrics_;
  std::mutex file_mutex_;
  MetricsFile file_;
  FailureLog log_;
  std::atomic<uint64_t> declined_ = 0;
  live::PeriodicTask task_;
};

}  // namespace urlsieve::cli::squid

#endif  // URLSIEVE_TOOLS_SQUID_METRICS_WRITER_H_
