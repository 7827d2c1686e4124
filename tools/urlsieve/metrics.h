// What a screener has done and how its rules fare, as Prometheus text.
#ifndef URLSIEVE_TOOLS_METRICS_H_
#define URLSIEVE_TOOLS_METRICS_H_

#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "urlsieve/screener.h"

namespace urlsieve::cli {

// Values by series, such as `name{label="text"}`.
using Samples = std::map<std::string, uint64_t>;

std::string Series(std::string_view name, std::string_view label,
                   std::string_view text);

// A series without its labels.
std::string_view NameOf(std::string_view series);

// Names that end in "_total" are counters, and the others gauges.
std::string FormatSamples(const Samples& samples);

// Thread-safe.
class Metrics {
 public:
  struct Values {
    Samples totals;
    Samples gauges;
  };

  explicit Metrics(const Screener& screener) : screener_(screener) {}

  // Counts each result under the feeds whose listings stand.
  void CountHits(std::span<const Result> results);

  absl::StatusOr<Values> Read() const;

 private:
  const Screener& screener_;
  mutable std::mutex hits_mutex_;
  std::map<std::string, uint64_t> hits_by_feed_;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_METRICS_H_
