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
#include "screen/thread_state.h"

namespace urlsieve {

using screen::FastPath;
using screen::Matcher;
using screen::Pin;
using screen::RecentHosts;
using screen::Request;
using screen::Rules;
using screen::Snapshot;
using screen::ThreadState;

class Screener::State {
 public:
  State(Rules rules, std::unique_ptr<db::Origin> origin, bool preload)
      : owned_(std::make_unique<Snapshot>(std::move(rules), 1)),
        current_(owned_.get()),
        origin_(std::move(origin)),
        preload_(preload) {}

  Result Check(std::string_view url) {
    ThreadState& thread = threads_.Mine();
    Result result;
    if (Clears(url, thread)) {
      thread.counters.cleared_by_fast_path += 1;
      result.verdict = Verdict::kClean;
      return result;
    }
    const Request request{url, &result};
    Match({&request, 1}, thread);
    return result;
  }

  void CheckBatch(std::span<const std::string_view> urls,
                  std::span<Result> results) {
    ThreadState& thread = threads_.Mine();
    std::vector<Request>& pending = thread.pending;
    pending.clear();
    for (size_t start = 0; start < urls.size(); start += FastPath::kBatchSize) {
      const size_t count = std::min(FastPath::kBatchSize, urls.size() - start);
      for (Result& result : results.subspan(start, count)) {
        if (result.verdict != Verdict::kClean) SetClean(result);
      }
      Sift(urls.subspan(start), results.subspan(start, count), thread);
      if (pending.size() >= kMatcherBatchSize) {
        Match(pending, thread);
        pending.clear();
      }
    }
    if (!pending.empty()) Match(pending, thread);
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
    threads_.ForEach(
        [&](const ThreadState& thread) { thread.counters.AddTo(total); });
    return total;
  }

  Rules CurrentRules() { return Pin(current_, threads_.Mine())->rules; }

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

  bool Clears(std::string_view url, ThreadState& thread) {
    // Recent hosts are the thread's own, so they need no pin.
    const bool asks_recent = thread.recent_hosts_serial == serial_.load();
    const auto answer = asks_recent ? thread.recent_hosts->Recall(url)
                                    : RecentHosts::Answer::kUnknown;
    if (answer != RecentHosts::Answer::kUnknown)
      return answer == RecentHosts::Answer::kCleared;
    const Pin pin(current_, thread);
    const bool cleared = pin->fast_path && pin->fast_path->Clears(url);
    RecentHosts& recent = pin.recent_hosts();
    if (asks_recent) recent.Keep(0, cleared);
    return cleared;
  }

  // Of the URLs that have `results`, leaves pending those that are not cleared.
  void Sift(std::span<const std::string_view> urls, std::span<Result> results,
            ThreadState& thread) {
    const Pin pin(current_, thread);
    RecentHosts& recent = pin.recent_hosts();
    RecentHosts::Places unknown;
    RecentHosts::Places left;
    recent.Recall(urls, results.size(), unknown, left);
    std::array<bool, FastPath::kBatchSize> cleared{};
    if (pin->fast_path)
      pin->fast_path->Clear(urls.data(), unknown.all(), cleared.data());
    for (size_t i = 0; i < unknown.size; ++i) {
      recent.Keep(unknown.items[i], cleared[i]);
      left.AddIf(!cleared[i], unknown.items[i]);
    }
    for (const size_t i : left.all())
      thread.pending.push_back({urls[i], &results[i]});
    thread.counters.cleared_by_fast_path += results.size() - left.size;
  }

  void Match(std::span<const Request> requests, ThreadState& thread) {
    if (thread.matcher == nullptr) thread.matcher = std::make_unique<Matcher>();
    Matcher& matcher = *thread.matcher;
    // A server's file may be replaced under us, and then again.
    constexpr int kTries = 3;
    for (int tries = 1;; ++tries) {
      matcher.Run(Pin(current_, thread)->rules, requests);
      matcher.CountAccesses(thread.counters);
      if (tries == kTries || !matcher.database_was_replaced() ||
          !Reload().ok()) {
        break;
      }
    }
    matcher.CountVerdicts(thread.counters);
    if (matcher.is_bloated()) thread.matcher = nullptr;
  }

  // Checks never wait for this. It waits for those that use the old snapshot.
  void Publish(Rules rules) {
    const auto old = std::exchange(
        owned_,
        std::make_unique<Snapshot>(std::move(rules), owned_->serial + 1));
    serial_.store(owned_->serial);
    current_.store(owned_.get());
    threads_.ForEach([&](const ThreadState& thread) {
      while (thread.in_use.load() == old.get()) {
        std::this_thread::sleep_for(std::chrono::microseconds(50));
      }
    });
  }

  std::mutex change_mutex_;
  std::unique_ptr<const Snapshot> owned_;
  std::atomic<const Snapshot*> current_;
  std::atomic<uint64_t> serial_ = owned_->serial;
  screen::PerThread<ThreadState> threads_;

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
