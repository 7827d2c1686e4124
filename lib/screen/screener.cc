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
#include "screen/seat.h"
#include "screen/snapshot.h"

namespace urlsieve {

using screen::Gate;
using screen::Matcher;
using screen::Pin;
using screen::RecentHosts;
using screen::Request;
using screen::Rules;
using screen::Seat;
using screen::Snapshot;

class Screener::State {
 public:
  State(Rules rules, std::unique_ptr<db::Origin> origin, bool preload)
      : owned_(std::make_unique<Snapshot>(std::move(rules), 1)),
        current_(owned_.get()),
        origin_(std::move(origin)),
        preload_(preload) {}

  Result Check(std::string_view url) {
    Seat& seat = seats_.Mine();
    Result result;
    if (Clears(url, seat)) {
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
      for (Result& result : results.subspan(start, count)) {
        if (result.verdict != Verdict::kClean) SetClean(result);
      }
      Sift(urls.subspan(start), results.subspan(start, count), seat);
      if (pending.size() >= kMatcherBatchSize) {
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
  static constexpr size_t kMatcherBatchSize = 256;

  static void SetClean(Result& result) {
    result.verdict = Verdict::kClean;
    result.rule.clear();
    result.feeds.clear();
    result.cause = absl::OkStatus();
  }

  bool Clears(std::string_view url, Seat& seat) {
    // Recent hosts are the thread's own, so they need no pin.
    const bool asks_recent = seat.recent_hosts_serial == serial_.load();
    const auto answer = asks_recent ? seat.recent_hosts->Recall(url)
                                    : RecentHosts::Answer::kUnknown;
    if (answer != RecentHosts::Answer::kUnknown)
      return answer == RecentHosts::Answer::kCleared;
    const Pin pin(current_, seat);
    const bool cleared = pin->gate && pin->gate->Clears(url);
    RecentHosts& recent = pin.recent_hosts();
    if (asks_recent) recent.Keep(0, cleared);
    return cleared;
  }

  // Of the URLs that have `results`, leaves pending those that are not cleared.
  void Sift(std::span<const std::string_view> urls, std::span<Result> results,
            Seat& seat) {
    const Pin pin(current_, seat);
    RecentHosts& recent = pin.recent_hosts();
    RecentHosts::Places unknown;
    RecentHosts::Places left;
    recent.Recall(urls, results.size(), unknown, left);
    std::array<bool, Gate::kBatchSize> cleared{};
    if (pin->gate) pin->gate->Clear(urls.data(), unknown.all(), cleared.data());
    for (size_t i = 0; i < unknown.size; ++i) {
      recent.Keep(unknown.items[i], cleared[i]);
      left.AddIf(!cleared[i], unknown.items[i]);
    }
    for (const size_t i : left.all())
      seat.pending.push_back({urls[i], &results[i]});
    seat.tally.cleared_at_gate += results.size() - left.size;
  }

  void Match(std::span<const Request> requests, Seat& seat) {
    if (seat.matcher == nullptr) seat.matcher = std::make_unique<Matcher>();
    Matcher& matcher = *seat.matcher;
    // A server's file may be replaced under us, and then again.
    constexpr int kTries = 3;
    for (int tries = 1;; ++tries) {
      matcher.Run(Pin(current_, seat)->rules, requests);
      matcher.CountAccesses(seat.tally);
      if (tries == kTries || !matcher.database_was_replaced() ||
          !Reload().ok()) {
        break;
      }
    }
    matcher.CountVerdicts(seat.tally);
    if (matcher.is_bloated()) seat.matcher = nullptr;
  }

  // Checks never wait for this. It waits for those that use the old snapshot.
  void Publish(Rules rules) {
    const auto old = std::exchange(
        owned_,
        std::make_unique<Snapshot>(std::move(rules), owned_->serial + 1));
    serial_.store(owned_->serial);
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
  std::atomic<uint64_t> serial_ = owned_->serial;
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
