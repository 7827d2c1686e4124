// Screeners: all but the checks.
#include <chrono>
#include <cstddef>
#include <optional>
#include <span>

#include "c_api/handles.h"
#include "url/unwrap.h"

namespace urlsieve::c_api {

absl::StatusOr<std::vector<std::string>> StringsOf(const char* const* strings,
                                                   size_t count) {
  if (!IsArray(strings, count))
    return absl::InvalidArgumentError("an argument is NULL");
  std::vector<std::string> copies;
  for (const char* string : std::span(strings, count))
    copies.emplace_back(OrEmpty(string));
  return copies;
}

absl::StatusOr<ScreenerOptions> OptionsOf(
    const urlsieve_screener_options* options) {
  URLSIEVE_ASSIGN(const urlsieve_screener_options given, Given(options));
  URLSIEVE_ASSIGN(const std::vector<std::string> wrappers,
                  StringsOf(given.wrappers, given.wrapper_count));
  URLSIEVE_TRY(url::ParseWrappers(wrappers).status());
  const auto relay = [given](const absl::Status& status) {
    if (given.on_reload_error == nullptr) return;
    urlsieve_error* error = NewError(status);
    given.on_reload_error(error, given.context);
    urlsieve_error_free(error);
  };
  return ScreenerOptions{
      .filter_only = given.filter_only,
      .preload = given.preload,
      .reload_interval = std::chrono::milliseconds(given.reload_interval_ms),
      .on_reload_error = relay,
      .keep_trying = given.keep_trying,
      .wrappers = wrappers};
}

}  // namespace urlsieve::c_api

using urlsieve::Screener;
using urlsieve::c_api::Create;
using urlsieve::c_api::Guard;
using urlsieve::c_api::OptionsOf;

urlsieve_error* urlsieve_screener_open(const char* path,
                                       const urlsieve_screener_options* options,
                                       urlsieve_screener** screener) {
  const auto make = [&]() -> absl::StatusOr<Screener> {
    URLSIEVE_ASSIGN(const auto converted, OptionsOf(options));
    return Screener::Open(path, converted);
  };
  return Create(screener, make, path);
}

urlsieve_error* urlsieve_screener_new(const urlsieve_database* database,
                                      const urlsieve_screener_options* options,
                                      urlsieve_screener** screener) {
  const auto make = [&]() -> absl::StatusOr<Screener> {
    URLSIEVE_ASSIGN(const auto converted, OptionsOf(options));
    Screener made(database->database, converted);
    URLSIEVE_ASSIGN(const auto sources, made.sources());
    if (!sources.empty() && !converted.keep_trying)
      URLSIEVE_TRY(sources[0].error);
    return made;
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

urlsieve_error* urlsieve_screener_for_each_source(
    const urlsieve_screener* screener,
    void (*visit)(const urlsieve_source_status* status, void* context),
    void* context) {
  const auto work = [&] {
    URLSIEVE_ASSIGN(const auto sources, screener->screener.sources());
    for (const urlsieve::SourceStatus& source : sources) {
      const std::string error(source.error.message());
      const urlsieve_source_status status = {
          source.name.c_str(), source.made_at,    source.valid_until,
          source.checked_at,   source.is_stale(), error.c_str(),
          source.reloads,      source.failures,   {}};
      visit(&status, context);
    }
    return absl::OkStatus();
  };
  return Guard(work, screener, visit);
}

bool urlsieve_screener_is_ready(const urlsieve_screener* screener) {
  return screener != nullptr && screener->screener.is_ready();
}

urlsieve_error* urlsieve_screener_set_database(
    urlsieve_screener* screener, const urlsieve_database* database) {
  const auto work = [&] {
    return screener->screener.SetDatabase(database->database);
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
  static_assert(offsetof(urlsieve_counters, reserved) ==
                sizeof(urlsieve::Counters));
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
                 .flagged = totals.flagged,
                 .reserved = {}};
    return absl::OkStatus();
  };
  return Guard(work, screener, counters);
}
