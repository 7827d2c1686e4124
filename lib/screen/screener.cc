#include "urlsieve/screener.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/status.h"
#include "screen/matcher.h"
#include "screen/per_thread.h"
#include "screen/snapshot.h"

namespace urlsieve {
namespace {

using screen::Gate;
using screen::Matcher;
using screen::Request;
using screen::Rules;
using screen::Snapshot;

// What one thread owns. The alignment keeps threads off each other's lines.
struct alignas(128) Seat {
  std::atomic<const Snapshot*> in_use = nullptr;
  screen::Tally tally;
  std::vector<Request> pending;
  std::unique_ptr<Matcher> matcher;
};

// A hazard pointer: the snapshot is not freed while a seat names it.
class Pin {
 public:
  Pin(const std::atomic<const Snapshot*>& current, Seat& seat) : seat_(seat) {
    do {
      snapshot_ = current.load();
      seat.in_use.store(snapshot_);
    } while (snapshot_ != current.load());
  }
  Pin(const Pin&) = delete;
  ~Pin() { seat_.in_use.store(nullptr, std::memory_order_release); }

  const Snapshot* operator->() const { return snapshot_; }

 private:
  Seat& seat_;
  const Snapshot* snapshot_;
};

}  // namespace

class Screener::State {
 public:
  State(Rules rules, std::unique_ptr<db::Origin> origin, bool preload)
      : owned_(std::make_unique<Snapshot>(std::move(rules))),
        current_(owned_.get()),
        origin_(std::move(origin)),
        preload_(preload) {}

  Result Check(std::string_view url) {
    Seat& seat = seats_.Mine();
    Result result;
    if (const Pin pin(current_, seat); pin->gate && pin->gate->Clears(url)) {
      seat.tally.cleared_at_gate += 1;
      result.verdict = Verdict::kClean;
      return result;
    }
    const Request request{url, &result};
    Match({&request, 1}, seat);
    return result;
  }

  void CheckBatch(std::span<const std::string_view> urls,
                  std::span<Result> results) {
    Seat& seat = seats_.Mine();
    std::vector<Request>& pending = seat.pending;
    pending.clear();
    for (size_t start = 0; start < urls.size(); start += Gate::kBatchSize) {
      const size_t count = std::min(Gate::kBatchSize, urls.size() - start);
      std::array<bool, Gate::kBatchSize> cleared{};
      if (const Pin pin(current_, seat); pin->gate) {
        pin->gate->Clear(urls.subspan(start), std::span(cleared).first(count));
      }
      size_t waiting = pending.size();
      pending.resize(waiting + count);
      for (size_t i = 0; i < count; ++i) {
        Result& result = results[start + i];
        if (result.verdict != Verdict::kClean) SetClean(result);
        pending[waiting] = {urls[start + i], &result};
        waiting += cleared[i] ? 0 : 1;
      }
      seat.tally.cleared_at_gate += pending.size() - waiting;
      pending.resize(waiting);
      if (waiting >= Gate::kBatchSize) {
        Match(pending, seat);
        pending.clear();
      }
    }
    if (!pending.empty()) Match(pending, seat);
  }

  Explanation Explain(std::string_view url) {
    Explanation explanation;
    const Request request{url, &explanation.result};
    const Rules rules = CurrentRules();
    Matcher matcher;
    matcher.Run(rules, {&request, 1});
    explanation.layers = matcher.Explain();
    return explanation;
  }

  Counters counters() const {
    Counters total;
    seats_.ForEach([&](const Seat& seat) { seat.tally.AddTo(total); });
    return total;
  }

  Rules CurrentRules() { return Pin(current_, seats_.Mine())->rules; }

  absl::StatusOr<bool> Reload() {
    if (origin_ == nullptr) {
      return absl::FailedPreconditionError(
          "this screener has no file to reload");
    }
    const std::lock_guard lock(origin_mutex_);
    URLSIEVE_ASSIGN(auto reader, db::Reader::OpenIfChanged(*origin_, preload_));
    if (reader == nullptr) return false;
    SetDatabase(std::move(reader));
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

  void SetDatabase(db::Reader::Shared reader) {
    const std::lock_guard lock(change_mutex_);
    Rules rules = owned_->rules;
    rules.database = std::move(reader);
    rules.bit_file = nullptr;
    Publish(std::move(rules));
  }

  absl::Status SetOverrides(const db::Reader::Shared& reader) {
    const std::lock_guard lock(change_mutex_);
    Rules rules = owned_->rules;
    URLSIEVE_TRY(rules.SetOverrides(reader));
    Publish(std::move(rules));
    return absl::OkStatus();
  }

 private:
  static void SetClean(Result& result) {
    result.verdict = Verdict::kClean;
    result.rule.clear();
    result.feeds.clear();
    result.cause = absl::OkStatus();
  }

  void Match(std::span<const Request> requests, Seat& seat) {
    if (seat.matcher == nullptr) seat.matcher = std::make_unique<Matcher>();
    Matcher& matcher = *seat.matcher;
    // A server's file may be replaced under us, and then again.
    constexpr int kTries = 3;
    for (int tries = 1;; ++tries) {
      matcher.Run(Pin(current_, seat)->rules, requests);
      matcher.CountAccesses(seat.tally);
      if (tries == kTries || !matcher.database_was_replaced() || !Reload().ok())
        break;
    }
    matcher.CountVerdicts(seat.tally);
    if (matcher.is_bloated()) seat.matcher = nullptr;
  }

  // Checks never wait for this. It waits for those that use the old snapshot.
  void Publish(Rules rules) {
    const auto old =
        std::exchange(owned_, std::make_unique<Snapshot>(std::move(rules)));
    current_.store(owned_.get());
    seats_.ForEach([&](const Seat& seat) {
      while (seat.in_use.load() == old.get()) {
        std::this_thread::sleep_for(std::chrono::microseconds(50));
      }
    });
  }

  std::mutex change_mutex_;
  std::unique_ptr<const Snapshot> owned_;
  std::atomic<const Snapshot*> current_;
  screen::PerThread<Seat> seats_;

  std::mutex origin_mutex_;
  const std::unique_ptr<db::Origin> origin_;
  const bool preload_;
  std::jthread reloader_;  // Last, so that it ends first.
};

Screener::Screener(std::unique_ptr<State> state) : state_(std::move(state)) {}
Screener::Screener(Screener&&) noexcept = default;
Screener& Screener::operator=(Screener&&) noexcept = default;
Screener::~Screener() = default;

Screener::Screener(const Database& database, const ScreenerOptions& options)
    : state_(std::make_unique<State>(Rules{.database = database.reader(),
                                           .filter_only = options.filter_only},
                                     nullptr, false)) {}

absl::StatusOr<Screener> Screener::Follow(std::unique_ptr<db::Origin> origin,
                                          const ScreenerOptions& options) {
  URLSIEVE_ASSIGN(auto reader,
                  db::Reader::OpenIfChanged(*origin, options.preload));
  auto state = std::make_unique<State>(
      Rules{.database = std::move(reader), .filter_only = options.filter_only},
      std::move(origin), options.preload);
  if (options.reload_interval.count() > 0) state->StartReloading(options);
  return Screener(std::move(state));
}

absl::StatusOr<Screener> Screener::Open(const std::string& path,
                                        const ScreenerOptions& options) {
  return Follow(db::FileOrigin(path), options);
}

absl::StatusOr<Screener> Screener::OpenBitFile(const std::string& path) {
  URLSIEVE_ASSIGN(auto filter, ClassicFilter::LoadBitFile(path));
  return Screener(std::make_unique<State>(
      Rules{.bit_file = std::make_shared<ClassicFilter>(std::move(filter))},
      nullptr, false));
}

Result Screener::Check(std::string_view url) const {
  return state_->Check(url);
}

void Screener::CheckBatch(std::span<const std::string_view> urls,
                          std::span<Result> results) const {
  state_->CheckBatch(urls.first(std::min(urls.size(), results.size())),
                     results);
}

Explanation Screener::Explain(std::string_view url) const {
  return state_->Explain(url);
}

Counters Screener::counters() const { return state_->counters(); }

absl::StatusOr<bool> Screener::Reload() { return state_->Reload(); }

void Screener::SetDatabase(const Database& database) {
  state_->SetDatabase(database.reader());
}

absl::Status Screener::SetOverrides(const std::optional<Database>& overrides) {
  return state_->SetOverrides(overrides ? overrides->reader() : nullptr);
}

std::optional<Database> Screener::database() const {
  db::Reader::Shared reader = state_->CurrentRules().database;
  if (reader == nullptr) return std::nullopt;
  return Database(std::move(reader));
}

std::string_view VerdictName(Verdict verdict) {
  constexpr std::array<std::string_view, 5> kNames = {
      "clean", "allowed", "invalid", "maybe", "blocked"};
  return kNames[static_cast<size_t>(verdict)];
}

}  // namespace urlsieve
