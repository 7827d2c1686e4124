// Databases and screeners: all but the checks.
#include <chrono>
#include <optional>

#include "c_api/handles.h"

namespace urlsieve::c_api {

ScreenerOptions OptionsOf(const urlsieve_screener_options* options) {
  if (options == nullptr) return {};
  const auto relay = [given = *options](const absl::Status& status) {
    if (given.on_reload_error == nullptr) return;
    urlsieve_error* error = NewError(status);
    given.on_reload_error(error, given.context);
    urlsieve_error_free(error);
  };
  return {
      .filter_only = options->filter_only,
      .preload = options->preload,
      .reload_interval = std::chrono::milliseconds(options->reload_interval_ms),
      .on_reload_error = relay};
}

}  // namespace urlsieve::c_api

using urlsieve::Database;
using urlsieve::Screener;
using urlsieve::c_api::Create;
using urlsieve::c_api::Guard;
using urlsieve::c_api::OptionsOf;

urlsieve_error* urlsieve_database_open(const char* path,
                                       urlsieve_database** database) {
  return Create(database, [&] { return Database::Open(path); }, path);
}

void urlsieve_database_free(urlsieve_database* database) { delete database; }

urlsieve_error* urlsieve_screener_open(const char* path,
                                       const urlsieve_screener_options* options,
                                       urlsieve_screener** screener) {
  const auto make = [&]() -> absl::StatusOr<Screener> {
    return Screener::Open(path, OptionsOf(options));
  };
  return Create(screener, make, path);
}

urlsieve_error* urlsieve_screener_new(const urlsieve_database* database,
                                      const urlsieve_screener_options* options,
                                      urlsieve_screener** screener) {
  const auto make = [&]() -> absl::StatusOr<Screener> {
    return Screener(database->database, OptionsOf(options));
  };
  return Create(screener, make, database);
}

void urlsieve_screener_free(urlsieve_screener* screener) { delete screener; }

urlsieve_error* urlsieve_screener_reload(urlsieve_screener* screener,
                                         bool* changed) {
  if (changed != nullptr) *changed = false;
  const auto work = [&] {
    const absl::StatusOr<bool> outcome = screener->screener.Reload();
    if (changed != nullptr) *changed = outcome.value_or(false);
    return outcome.status();
  };
  return Guard(work, screener);
}

urlsieve_error* urlsieve_screener_set_database(
    urlsieve_screener* screener, const urlsieve_database* database) {
  const auto work = [&] {
    screener->screener.SetDatabase(database->database);
    return absl::OkStatus();
  };
  return Guard(work, screener, database);
}

urlsieve_error* urlsieve_screener_set_overrides(
    urlsieve_screener* screener, const urlsieve_database* overrides) {
  const auto work = [&] {
    return screener->screener.SetOverrides(
        overrides ? std::optional(overrides->database) : std::nullopt);
  };
  return Guard(work, screener);
}

urlsieve_error* urlsieve_screener_counters(const urlsieve_screener* screener,
                                           urlsieve_counters* counters) {
  static_assert(sizeof(urlsieve_counters) == sizeof(urlsieve::Counters));
  const auto work = [&] {
    const urlsieve::Counters totals = screener->screener.counters();
    *counters = {.urls = totals.urls,
                 .blocked = totals.blocked,
                 .allowed = totals.allowed,
                 .clean = totals.clean,
                 .maybe = totals.maybe,
                 .invalid = totals.invalid,
                 .accesses_avoided = totals.accesses_avoided,
                 .false_positives = totals.false_positives,
                 .disk_accesses = totals.disk_accesses,
                 .server_accesses = totals.server_accesses,
                 .cache_hits = totals.cache_hits,
                 .flagged = totals.flagged};
    return absl::OkStatus();
  };
  return Guard(work, screener, counters);
}
