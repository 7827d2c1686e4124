#include "screen/engine.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>
#include <utility>

#include "base/no_throw.h"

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
               return set->Clears(url, thread.buffers.url,
                                  thread.buffers.pattern_scratch);
             });
}

}  // namespace

void SetUnfinished(Result& result, const absl::Status& cause) noexcept {
  ClearDetails(result);
  result.verdict = Verdict::kMaybe;
  result.cause = cause;
}

Engine::Engine(Rules rules, std::function<void()> on_replaced)
    : owned_(std::make_unique<Snapshot>(std::move(rules))),
      current_(owned_.get()),
      on_replaced_(std::move(on_replaced)) {}

[[gnu::always_inline]] inline bool Engine::Clears(std::string_view url,
                                                  ThreadState& thread) {
  const Pin pin(current_, thread);
  return pin->fast_path && pin->fast_path->Clears(url) &&
         (pin->siteless_patterns.empty() || PassesPatterns(*pin, url, thread));
}

void Engine::GiveUp(std::span<Result> results,
                    const absl::Status& cause) noexcept {
  for (Result& result : results) SetUnfinished(result, cause);
  given_up_ += results.size();
}

// False if it had to wait.
[[gnu::always_inline]] inline bool Engine::CheckOne(std::string_view url,
                                                    bool may_wait,
                                                    Result& result) noexcept {
  try {
    ThreadState& thread = threads_.Mine();
    if (!Clears(url, thread)) {
      const Request request{url, &result};
      return Match({&request, 1}, may_wait, thread);
    }
    thread.counters.cleared_by_fast_path += 1;
    result.verdict = Verdict::kClean;
  } catch (...) {
    GiveUp({&result, 1}, CaughtStatus());
  }
  return true;
}

Result Engine::Check(std::string_view url) noexcept {
  Result result;
  CheckOne(url, /*may_wait=*/true, result);
  return result;
}

std::optional<Result> Engine::TryCheck(std::string_view url) noexcept {
  std::optional<Result> result = Result();
  if (!CheckOne(url, /*may_wait=*/false, *result)) result.reset();
  return result;
}

void Engine::CheckBatch(std::span<const std::string_view> urls,
                        std::span<Result> results) noexcept {
  size_t finished = 0;
  try {
    if (results.size() < urls.size()) {
      return GiveUp(results, absl::InvalidArgumentError(
                                 "there are fewer results than URLs"));
    }
    ThreadState& thread = threads_.Mine();
    std::vector<Request>& pending = thread.buffers.pending;
    while (finished < urls.size()) {
      pending.clear();
      size_t start = finished;
      while (start < urls.size() && pending.size() < kMatcherBatchSize) {
        const size_t count =
            std::min(FastPath::kBatchSize, urls.size() - start);
        Sift(urls.subspan(start), results.subspan(start, count), thread);
        start += count;
      }
      if (!pending.empty()) Match(pending, /*may_wait=*/true, thread);
      thread.counters.cleared_by_fast_path += start - finished - pending.size();
      finished = start;
    }
  } catch (...) {
    GiveUp(
        results.first(std::min(urls.size(), results.size())).subspan(finished),
        CaughtStatus());
  }
}

// Of the URLs that have `results`, sets those that are cleared and leaves the
// rest pending.
void Engine::Sift(std::span<const std::string_view> urls,
                  std::span<Result> results, ThreadState& thread) {
  const Pin pin(current_, thread);
  FastPath::Places left;
  if (pin->fast_path) {
    left = pin->fast_path->Sift(urls, results.size());
  } else {
    left.set();
  }
  if (!pin->siteless_patterns.empty()) {
    for (size_t i = 0; i < results.size(); ++i) {
      if (!left[i] && !PassesPatterns(*pin, urls[i], thread)) left.set(i);
    }
  }
  for (size_t i = 0; i < results.size(); ++i) {
    Result& result = results[i];
    // Results from an earlier call keep their buffers if the matcher gets them.
    if (left[i]) [[unlikely]] {
      thread.buffers.pending.push_back({urls[i], &result});
    } else if (result.verdict != Verdict::kClean) [[unlikely]] {
      result.verdict = Verdict::kClean;
      ClearDetails(result);
    }
  }
}

// False if it had to wait, and then counts nothing.
bool Engine::Match(std::span<const Request> requests, bool may_wait,
                   ThreadState& thread) noexcept {
  const NoFork no_fork;
  std::unique_ptr<Matcher>& matcher = thread.buffers.matcher;
  try {
    if (matcher == nullptr) matcher = std::make_unique<Matcher>();
    matcher->Run(*Pin(current_, thread), requests, may_wait);
  } catch (...) {
    matcher = nullptr;
    const absl::Status cause = CaughtStatus();
    for (const Request& request : requests) GiveUp({request.result, 1}, cause);
    return true;
  }
  const bool is_answered = !matcher->had_to_wait();
  if (is_answered) matcher->Count(thread.counters);
  if (matcher->database_was_replaced()) on_replaced_();
  if (matcher->is_bloated()) matcher = nullptr;
  return is_answered;
}

Explanation Engine::Explain(std::string_view url) {
  const NoFork no_fork;
  Explanation explanation;
  const Request request{url, &explanation.result};
  const Pin pin(current_, threads_.Mine());
  Matcher matcher;
  matcher.Run(*pin, {&request, 1});
  explanation.links = matcher.Explain();
  return explanation;
}

Counters Engine::counters() const {
  Counters total;
  total.urls = total.maybe = given_up_;
  threads_.ForEach(
      [&](const ThreadState& thread) { thread.counters.AddTo(total); });
  return total;
}

db::Reader::Shared Engine::database() noexcept {
  const NoFork no_fork(NoFork::kLoad);
  const std::lock_guard lock(change_mutex_);
  return owned_->rules.database;
}

void Engine::Change(const std::function<void(Rules&)>& edit) {
  std::unique_ptr<const Snapshot> old;
  {
    const NoFork no_fork(NoFork::kLoad);
    const std::lock_guard lock(change_mutex_);
    Rules next = owned_->rules;
    edit(next);
    old = std::exchange(owned_, std::make_unique<Snapshot>(std::move(next)));
    current_.store(owned_.get());
    has_gaps_ = !owned_->rules.gaps.empty();
  }
  const MayFork may_fork;
  threads_.ForEach([&](const ThreadState& thread) {
    while (thread.in_use.load() == old.get()) {
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  });
}

}  // namespace screen

std::string_view VerdictName(Verdict verdict) {
  static constexpr std::array<std::string_view, 6> kNames = {
      "clean", "allowed", "invalid", "maybe", "blocked", "flagged"};
  return kNames[static_cast<size_t>(verdict)];
}

}  // namespace urlsieve
