#ifndef URLSIEVE_SCREEN_ENGINE_H_
#define URLSIEVE_SCREEN_ENGINE_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>

#include "base/fork.h"
#include "screen/per_thread.h"
#include "screen/snapshot.h"
#include "screen/thread_state.h"
#include "urlsieve/result.h"

namespace urlsieve::screen {

// Gives verdicts on any number of threads, by rules that can be changed
// meanwhile. It loads nothing. Screener documents the methods that it shares.
class Engine {
 public:
  // `on_replaced` is called when a server seems to hold another database. It
  // must not wait.
  Engine(Rules rules, std::function<void()> on_replaced);

  Result Check(std::string_view url) noexcept;
  std::optional<Result> TryCheck(std::string_view url) noexcept;
  void CheckBatch(std::span<const std::string_view> urls,
                  std::span<Result> results) noexcept;
  Explanation Explain(std::string_view url);
  Counters counters() const;

  db::Reader::Shared database() noexcept;
  bool has_gaps() const { return has_gaps_; }

  // Checks never wait for this. It waits for those that use the old rules.
  void Change(const std::function<void(Rules&)>& edit);

 private:
  bool Clears(std::string_view url, ThreadState& thread);
  void Sift(std::span<const std::string_view> urls, std::span<Result> results,
            ThreadState& thread);
  bool Match(std::span<const Request> requests, bool may_wait,
             ThreadState& thread) noexcept;
  bool CheckOne(std::string_view url, bool may_wait, Result& result) noexcept;
  void GiveUp(std::span<Result> results, const absl::Status& cause) noexcept;

  std::mutex change_mutex_;
  std::unique_ptr<const Snapshot> owned_;
  std::atomic<const Snapshot*> current_;
  std::atomic<bool> has_gaps_ = !owned_->rules.gaps.empty();
  PerThread<ThreadState> threads_;
  std::atomic<uint64_t> given_up_ = 0;  // URLs that no thread has counted.
  const std::function<void()> on_replaced_;
  const InEachChild in_child_{
      [this] { threads_.ForEachOther(std::mem_fn(&ThreadState::Abandon)); }};
};

// Makes a result that could not be finished kMaybe. Needs no memory.
void SetUnfinished(Result& result, const absl::Status& cause) noexcept;

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_ENGINE_H_
