#include "metrics.h"

#include <algorithm>
#include <ctime>
#include <set>
#include <utility>

#include "absl/strings/str_replace.h"
#include "common/counters.h"
#include "output.h"
#include "update/freshness.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli {
namespace {

void AddFeedGauges(const DatabaseInfo& database, Samples& gauges) {
  const int64_t now = std::time(nullptr);
  for (const FeedInfo& feed : database.feeds) {
    if (!feed.freshness) continue;
    const Freshness& freshness = *feed.freshness;
    const auto gauge = [&](std::string_view name) -> uint64_t& {
      return gauges[Series(name, "feed", ConfiguredName(feed))];
    };
    const uint64_t stale = freshness.IsStale(now) ? 1 : 0;
    gauges["urlsieve_stale"] |= stale;
    gauge("urlsieve_feed_stale") = stale;
    gauge("urlsieve_feed_failing") = freshness.error.empty() ? 0 : 1;
    gauge("urlsieve_feed_rules") += feed.rules;
    if (freshness.fetched_at != 0)
      gauge("urlsieve_feed_age_seconds") = freshness.Age(now);
  }
}

}  // namespace

std::string Series(std::string_view name, std::string_view label,
                   std::string_view text) {
  return std::string(name) + "{" + std::string(label) + "=\"" +
         absl::StrReplaceAll(Printable(text),
                             {{"\\", "\\\\"}, {"\"", "\\\""}}) +
         "\"}";
}

std::string_view NameOf(std::string_view series) {
  return series.substr(0, series.find('{'));
}

std::string FormatSamples(const Samples& samples) {
  std::string text;
  std::string_view name;
  for (const auto& [series, value] : samples) {
    if (std::exchange(name, NameOf(series)) != NameOf(series)) {
      text.append("# TYPE ").append(name);
      text += name.ends_with("_total") ? " counter\n" : " gauge\n";
    }
    text += series + " " + std::to_string(value) + "\n";
  }
  return text;
}

void Metrics::CountHits(std::span<const Result> results) {
  for (const Result& result : results) {
    if (result.listings.empty()) continue;
    std::set<std::string> feeds;
    for (const Listing& listing : result.listings) {
      if (listing.stands()) feeds.insert(listing.feed);
    }
    const std::lock_guard lock(hits_mutex_);
    for (const std::string& feed : feeds) ++hits_by_feed_[feed];
  }
}

absl::StatusOr<Metrics::Values> Metrics::Read() const {
  Samples totals;
  for (const auto& [name, value] : NamedCounters(screener_.counters())) {
    totals["urlsieve_" + std::string(name) + "_total"] = value;
  }
  {
    const std::lock_guard lock(hits_mutex_);
    for (const auto& [feed, hits] : hits_by_feed_) {
      totals[Series("urlsieve_feed_hits_total", "feed", feed)] += hits;
    }
  }

  Samples gauges = {{"urlsieve_ready", screener_.is_ready() ? 1 : 0}};
  URLSIEVE_ASSIGN(const std::vector<SourceStatus> sources, screener_.sources());
  for (const SourceStatus& source : sources) {
    totals["urlsieve_reloads_total"] += source.reloads;
    totals["urlsieve_reload_failures_total"] += source.failures;
    gauges["urlsieve_stale"] |= source.is_stale() ? 1 : 0;
    gauges[Series("urlsieve_source_failing", "source", source.name)] =
        source.error.ok() ? 0 : 1;
    if (source.made_at == 0) continue;
    const uint64_t age =
        std::max<std::time_t>(std::time(nullptr) - source.made_at, 0);
    gauges[Series("urlsieve_source_age_seconds", "source", source.name)] = age;
    if (&source == &sources.front())
      gauges["urlsieve_database_age_seconds"] = age;
  }
  if (const std::optional<Database> database = screener_.database())
    AddFeedGauges(database->info(), gauges);
  return Values{std::move(totals), std::move(gauges)};
}

}  // namespace urlsieve::cli
