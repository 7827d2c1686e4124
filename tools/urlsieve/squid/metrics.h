// What a helper measures.
#ifndef URLSIEVE_TOOLS_SQUID_METRICS_H_
#define URLSIEVE_TOOLS_SQUID_METRICS_H_

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <thread>

#include "squid/live_screener.h"
#include "squid/metrics_file.h"
#include "squid/periodic_task.h"
#include "urlsieve/result.h"

namespace urlsieve::cli::squid {

// Writes the file every two seconds from a thread of its own, and at the end.
// A failure to write is logged, and never stops the answers.
class Metrics {
 public:
  Metrics(std::string path, const LiveScreener& screener);
  Metrics(const Metrics&) = delete;
  ~Metrics();

  void CountHits(std::span<const Result> results);
  void CountDeclined(uint64_t requests) { declined_ += requests; }

 private:
  void Write();

  const LiveScreener& live_;
  MetricsFile file_;
  FailureLog log_;
  std::atomic<uint64_t> declined_ = 0;
  std::mutex hits_mutex_;
  std::map<std::string, uint64_t> hits_by_feed_;
  std::jthread thread_;
};

}  // namespace urlsieve::cli::squid

#endif  // URLSIEVE_TOOLS_SQUID_METRICS_H_
