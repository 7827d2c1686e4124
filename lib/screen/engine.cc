#include "screen/engine.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>
#include <utility>

namespace urlsieve {
namespace screen {
namespace {

constexpr size_t kMatcherBatchSize = 256;

// A longer URL is left to the matcher, which gives up the buffers that it grew.
constexpr size_t kLongestUrlForPatterns = 4096;

void ClearDetails(Result& result) {
  result.rule.clear();
  result.feeds.clear();
  result.cause = absl::OkStatus();
  result.reason = {};
  result.listings.clear();
}

bool PassesPatterns(const Snapshot& snapshot, std::string_view url,
                    ThreadState& thread) {
  return url.size() <= kLongestUrlForPatterns &&
         std::ranges::all_of(
             snapshot.siteless_patterns, [&](const rule::PatternSet* set) {
               return set->Clears(url, thread.url, thread.pattern_scratch);
             });
}

}  // namespace

Engine::Engine(Rules rules, std::function<bool()> on_replaced)
    : owned_(std::make_unique<Snapshot>(std::move(rules), 1)),
      current_(owned_.get()),
      on_replaced_(std::move(on_replaced)) {}

inline bool Engine::Clears(std::string_view url, ThreadState& thread) {
  using Answer = RecentHosts::Answer;
  // Recent hosts are the thread's own, so they need no pin.
  const uint64_t serial = serial_.load();
  const bool asks_recent = thread.recent_hosts_serial == serial;
  const Answer answer =
      asks_recent ? thread.recent_hosts->Recall(url) : Answer::kUnknown;
  if (answer == Answer::kNotCleared) return false;
  if (answer == Answer::kCleared && !thread.has_siteless_patterns) return true;

  const Pin pin(current_, thread);
  RecentHosts& recent = pin.recent_hosts();
  const bool is_same = asks_recent && pin->serial == serial;
  if (answer == Answer::kUnknown || !is_same) {
    const bool cleared = pin->fast_path && pin->fast_path->Clears(url);
    if (is_same) recent.Keep(0, cleared);
    if (!cleared) return false;
  }
  return !thread.has_siteless_patterns || PassesPatterns(*pin, url, thread);
}

Result Engine::Check(std::string_view url) {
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

void Engine::CheckBatch(std::span<const std::string_view> urls,
                        std::span<Result> results) {
  ThreadState& thread = threads_.Mine();
  std::vector<Request>& pending = thread.pending;
  pending.clear();
  for (size_t start = 0; start < urls.size(); start += FastPath::kBatchSize) {
    const size_t count = std::min(FastPath::kBatchSize, urls.size() - start);
    const std::span<Result> part = results.subspan(start, count);
    // Those left from an earlier call keep their buffers if the matcher gets
    // them.
    RecentHosts::Places stale;
    for (size_t i = 0; i < count; ++i) {
      if (part[i].verdict == Verdict::kClean) continue;
      part[i].verdict = Verdict::kClean;
      stale.AddIf(true, i);
    }
    Sift(urls.subspan(start), part, thread);
    for (const size_t i : stale.all()) {
      if (part[i].verdict == Verdict::kClean) ClearDetails(part[i]);
    }
    if (pending.size() >= kMatcherBatchSize) {
      Match(pending, thread);
      pending.clear();
    }
  }
  if (!pending.empty()) Match(pending, thread);
}

// Of the URLs that have `results`, leaves pending those that are not cleared.
void Engine::Sift(std::span<const std::string_view> urls,
                  std::span<Result> results, ThreadState& thread) {
  const Pin pin(current_, thread);
  RecentHosts& recent = pin.recent_hosts();
  RecentHosts::Places unknown;
  RecentHosts::Places left;
  recent.Recall(urls, results.size(), unknown, left);
  std::array<bool, FastPath::kBatchSize> cleared{};
  if (pin->fast_path) {
    pin->fast_path->Clear(urls.data(), unknown.all(), cleared.data());
  }
  for (size_t i = 0; i < unknown.size; ++i) {
    recent.Keep(unknown.items[i], cleared[i]);
    left.AddIf(!cleared[i], unknown.items[i]);
  }
  if (thread.has_siteless_patterns) {
    std::array<bool, FastPath::kBatchSize> is_left{};
    for (const size_t i : left.all()) is_left[i] = true;
    for (size_t i = 0; i < results.size(); ++i) {
      if (!is_left[i] && !PassesPatterns(*pin, urls[i], thread)) {
        left.AddIf(true, i);
      }
    }
  }
  for (const size_t i : left.all()) {
    results[i].verdict = Verdict::kMaybe;
    thread.pending.push_back({urls[i], &results[i]});
  }
  thread.counters.cleared_by_fast_path += results.size() - left.size;
}

void Engine::Match(std::span<const Request> requests, ThreadState& thread) {
  if (thread.matcher == nullptr) thread.matcher = std::make_unique<Matcher>();
  Matcher& matcher = *thread.matcher;
  // A server's file may be replaced under us, and then again.
  constexpr int kTries = 3;
  for (int tries = 1;; ++tries) {
    matcher.Run(Pin(current_, thread)->rules, requests);
    matcher.CountAccesses(thread.counters);
    if (tries == kTries || !matcher.database_was_replaced() ||
        !on_replaced_()) {
      break;
    }
  }
  matcher.CountVerdicts(thread.counters);
  if (matcher.is_bloated()) thread.matcher = nullptr;
}

Explanation Engine::Explain(std::string_view url) {
  Explanation explanation;
  const Request request{url, &explanation.result};
  const Rules kept = rules();
  Matcher matcher;
  matcher.Run(kept, {&request, 1});
  explanation.links = matcher.Explain();
  return explanation;
}

Counters Engine::counters() const {
  Counters total;
  threads_.ForEach(
      [&](const ThreadState& thread) { thread.counters.AddTo(total); });
  return total;
}

Rules Engine::rules() { return Pin(current_, threads_.Mine())->rules; }

void Engine::Change(const std::function<void(Rules&)>& edit) {
  const std::lock_guard lock(change_mutex_);
  Rules next = owned_->rules;
  edit(next);
  const auto old = std::exchange(
      owned_, std::make_unique<Snapshot>(std::move(next), owned_->serial + 1));
  serial_.store(owned_->serial);
  current_.store(owned_.get());
  threads_.ForEach([&](const ThreadState& thread) {
    while (thread.in_use.load() == old.get()) {
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  });
}

}  // namespace screen

std::string_view VerdictName(Verdict verdict) {
  constexpr std::array<std::string_view, 6> kNames = {
      "clean", "allowed", "invalid", "maybe", "blocked", "flagged"};
  return kNames[static_cast<size_t>(verdict)];
}

}  // namespace urlsieve
