// A file of Prometheus text that any number of helpers keep together.
#ifndef URLSIEVE_TOOLS_SQUID_METRICS_FILE_H_
#define URLSIEVE_TOOLS_SQUID_METRICS_FILE_H_

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "metrics.h"

namespace urlsieve::cli::squid {

// Each helper adds what it has counted since its last turn, so the file's
// counters cover all helpers, past ones too. A gauge is labelled with its
// helper's number, and lasts until a turn finds that helper gone. Locks on
// PATH.lock settle both the turns and the numbers. Not thread-safe.
class MetricsFile {
 public:
  explicit MetricsFile(std::string path) : path_(std::move(path)) {}
  MetricsFile(const MetricsFile&) = delete;
  ~MetricsFile();

  // `totals` are this helper's since it began, with names that end in "_total".
  // After an error, the next call makes up for this one.
  absl::Status Update(const Samples& totals, const Samples& gauges);

 private:
  absl::Status Join();
  absl::StatusOr<Samples> Read() const;
  absl::Status Merge(const Samples& totals, const Samples& gauges);
  bool IsStaleGauge(std::string_view series) const;

  std::string path_;
  int lock_fd_ = -1;
  int number_ = 0;
  Samples written_;
};

}  // namespace urlsieve::cli::squid

#endif  // URLSIEVE_TOOLS_SQUID_METRICS_FILE_H_
