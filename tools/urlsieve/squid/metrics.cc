#include "squid/metrics.h"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <set>
#include <utility>

#include "verdicts.h"

namespace urlsieve::cli::squid {

Metrics::Metrics(std::string path, const LiveScreener& screener)
    : live_(screener),
      file_(std::move(path)),
      thread_(Repeat(std::chrono::seconds(2), [this] { Write(); })) {}

Metrics::~Metrics() {
  thread_ = {};
  Write();
}

void Metrics::CountHits(std::span<const Result> results) {
  const std::lock_guard lock(hits_mutex_);
  for (const Result& result : results) {
    if (result.listings.empty()) continue;
    std::set<std::string> feeds;
    for (const Listing& listing : result.listings) {
      if (listing.stands()) feeds.insert(listing.feed);
    }
    for (const std::string& feed : feeds) ++hits_by_feed_[feed];
  }
}

void Metrics::Write() {
  const Screener* screener = live_.get();
  Samples totals = {{"urlsieve_declined_total", declined_},
                    {"urlsieve_reloads_total", live_.reloads()},
                    {"urlsieve_reload_failures_total", live_.failures()}};
  for (const auto& [name, value] :
       NamedCounters(screener ? screener->counters() : Counters())) {
    totals["urlsieve_" + std::string(name) + "_total"] = value;
  }
  {
    const std::lock_guard lock(hits_mutex_);
    for (const auto& [feed, hits] : hits_by_feed_) {
      totals[Series("urlsieve_feed_hits_total", "feed", feed)] += hits;
    }
  }

  Samples gauges = {{"urlsieve_ready", screener ? 1 : 0}};
  if (screener) {
    gauges["urlsieve_database_age_seconds"] =
        std::max<std::time_t>(std::time(nullptr) - live_.database_time(), 0);
  }
  log_.Note(file_.Update(totals, gauges));
}

}  // namespace urlsieve::cli::squid
