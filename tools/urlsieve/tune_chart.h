#ifndef URLSIEVE_TOOLS_TUNE_CHART_H_
#define URLSIEVE_TOOLS_TUNE_CHART_H_

#include <cstdint>
#include <span>
#include <string>

namespace urlsieve::cli {

// How one filter did on the traffic.
struct TunePoint {
  double avoided_share() const { return 1.0 * accesses_avoided / urls; }

  std::string filter;  // These two are as `compile` takes them.
  uint64_t bits = 0;
  uint64_t bytes = 0;
  double bits_per_key = 0;
  double expected_error = 0;
  uint64_t urls = 0;  // Valid ones.
  uint64_t accesses_avoided = 0;
  uint64_t false_positives = 0;
  bool current = false;  // It is the database's own filter.
};

// An SVG document. It holds no text from the database or the traffic. The
// points of each filter come together, from the smallest up.
std::string DrawTuneChart(std::span<const TunePoint> points);

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_TUNE_CHART_H_
