// The screener as users see it: an engine, and the loading of its rules.
#include "urlsieve/screener.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/status.h"
#include "live/origin.h"
#include "screen/engine.h"

namespace urlsieve {

using screen::Rules;

class Screener::State {
 public:
  State(Rules rules, std::unique_ptr<live::Origin> origin, bool preload)
      : engine_(std::move(rules), [this] { return Reload().ok(); }),
        origin_(std::move(origin)),
        preload_(preload) {}

  screen::Engine& engine() { return engine_; }

  absl::StatusOr<bool> Reload() {
    if (origin_ == nullptr) {
      return absl::FailedPreconditionError(
          "this screener has no file to reload");
    }
    const std::lock_guard lock(origin_mutex_);
    URLSIEVE_ASSIGN(const auto reader, live::LoadIfChanged(*origin_, preload_));
    if (reader == nullptr) return false;
    SetDatabase(reader);
    return true;
  }

  void StartReloading(const ScreenerOptions& options) {
    reloader_ = std::jthread([this, options](const std::stop_token& stop) {
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any sleeper;
      while (!sleeper.wait_for(lock, stop, options.reload_interval,
                               [&] { return stop.stop_requested(); })) {
        const absl::Status status = Reload().status();
        if (!status.ok() && options.on_reload_error) {
          options.on_reload_error(status);
        }
      }
    });
  }

  void SetDatabase(const db::Reader::Shared& reader) {
    engine_.Change([&](Rules& rules) {
      rules.database = reader;
      rules.bit_file = nullptr;
    });
  }

 private:
  screen::Engine engine_;
  std::mutex origin_mutex_;
  const std::unique_ptr<live::Origin> origin_;
  const bool preload_;
  std::jthread reloader_;  // Last, so that it ends first.
};

Screener::Screener(std::unique_ptr<State> state) : state_(std::move(state)) {}
Screener::Screener(Screener&&) noexcept = default;
Screener& Screener::operator=(Screener&&) noexcept = default;
Screener::~Screener() = default;

Screener::Screener(const Database& database, const ScreenerOptions& options)
    : state_(std::make_unique<State>(
          Rules{.database = db::Access::ReaderOf(database),
                .filter_only = options.filter_only},
          nullptr, false)) {}

absl::StatusOr<Screener> live::Access::Follow(std::unique_ptr<Origin> origin,
                                              const ScreenerOptions& options) {
  URLSIEVE_ASSIGN(auto reader, LoadIfChanged(*origin, options.preload));
  auto state = std::make_unique<Screener::State>(
      Rules{.database = std::move(reader), .filter_only = options.filter_only},
      std::move(origin), options.preload);
  if (options.reload_interval.count() > 0) state->StartReloading(options);
  return Screener(std::move(state));
}

absl::StatusOr<Screener> Screener::Open(const std::string& path,
                                        const ScreenerOptions& options) {
  return live::Access::Follow(live::FileOrigin(path), options);
}

absl::StatusOr<Screener> Screener::OpenBitFile(const std::string& path) {
  URLSIEVE_ASSIGN(auto filter, ClassicFilter::LoadBitFile(path));
  return Screener(std::make_unique<State>(
      Rules{.bit_file = std::make_shared<ClassicFilter>(std::move(filter))},
      nullptr, false));
}

Result Screener::Check(std::string_view url) const {
  return state_->engine().Check(url);
}

void Screener::CheckBatch(std::span<const std::string_view> urls,
                          std::span<Result> results) const {
  state_->engine().CheckBatch(urls.first(std::min(urls.size(), results.size())),
                              results);
}

Explanation Screener::Explain(std::string_view url) const {
  return state_->engine().Explain(url);
}

Counters Screener::counters() const { return state_->engine().counters(); }

absl::StatusOr<bool> Screener::Reload() { return state_->Reload(); }

void Screener::SetDatabase(const Database& database) {
  state_->SetDatabase(db::Access::ReaderOf(database));
}

absl::Status Screener::SetOverrides(const std::optional<Database>& overrides) {
  screen::Overrides next;
  if (overrides) {
    URLSIEVE_ASSIGN(db::Reader::Shared layer,
                    db::Reader::Preload(db::Access::ReaderOf(*overrides)));
    URLSIEVE_TRY(next.Add(std::move(layer)));
  }
  state_->engine().Change(
      [&](Rules& rules) { rules.overrides = std::move(next); });
  return absl::OkStatus();
}

std::optional<Database> Screener::database() const {
  db::Reader::Shared reader = state_->engine().rules().database;
  if (reader == nullptr) return std::nullopt;
  return db::Access::DatabaseOf(std::move(reader));
}

}  // namespace urlsieve
