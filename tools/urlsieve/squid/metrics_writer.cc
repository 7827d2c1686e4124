#include "squid/metrics_writer.h"

#include <chrono>
#include <utility>

#include "base/no_throw.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli::squid {

MetricsWriter::MetricsWriter(std::string path, const Screener& screener)
    : metrics_(screener),
      file_(std::move(path)),
      task_(std::chrono::seconds(2), [this] { Write(); }) {
  log_.Note(task_.status());
}

void MetricsWriter::Write() noexcept {
  NoThrow([this] {
    log_.Note(NoThrow([this] { return Update(); }));
    return absl::OkStatus();
  }).IgnoreError();
}

absl::Status MetricsWriter::Update() {
  const std::lock_guard turn(file_mutex_);
  URLSIEVE_ASSIGN(Metrics::Values values, metrics_.Read());
  values.totals["urlsieve_declined_total"] = declined_;
  return file_.Update(values.totals, values.gauges);
}

}  // namespace urlsieve::cli::squid
