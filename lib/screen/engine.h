#ifndef URLSIEVE_SCREEN_ENGINE_H_
#define URLSIEVE_SCREEN_ENGINE_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>

#include "screen/per_thread.h"
#include "screen/snapshot.h"
#include "screen/thread_state.h"
#include "urlsieve/result.h"

namespace urlsieve::screen {

// Gives verdicts on any number of threads, by rules that can be changed
// meanwhile. It loads nothing. Screener documents the methods that it shares.
class Engine {
 public:
  // `on_replaced` is called when a server turns out to hold another database.
  // If it returns true, the URLs that needed the old one are screened again.
  Engine(Rules rules, std::function<bool()> on_replaced);

  Result Check(std::string_view url);
  void CheckBatch(std::span<const std::string_view> urls,
                  std::span<Result> results);
  Explanation Explain(std::string_view url);
  Counters counters() const;

  Rules rules();

  // Checks never wait for this. It waits for those that use the old rules.
  void Change(const std::function<void(Rules&)>& edit);

 private:
  bool Clears(std::string_view url, ThreadState& thread);
  void Sift(std::span<const std::string_view> urls, std::span<Result> results,
            ThreadState& thread);
  void Match(std::span<const Request> requests, ThreadState& thread);

  std::mutex change_mutex_;
  std::unique_ptr<const Snapshot> owned_;
  std::atomic<const Snapshot*> current_;
  std::atomic<uint64_t> serial_ = owned_->serial;
  PerThread<ThreadState> threads_;
  const std::function<bool()> on_replaced_;
};

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_ENGINE_H_
