#ifndef URLSIEVE_SCREEN_THREAD_STATE_H_
#define URLSIEVE_SCREEN_THREAD_STATE_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "screen/matcher.h"
#include "screen/snapshot.h"
#include "screen/thread_counters.h"

namespace urlsieve::screen {

// What one thread owns in a screener. The alignment keeps threads off each
// other's cache lines.
struct alignas(128) ThreadState {
  struct Buffers {
    url::Url url;
    rule::PatternSet::Scratch pattern_scratch;
    std::vector<Request> pending;
    std::unique_ptr<Matcher> matcher;
  };

  // For a thread that a fork() left behind, perhaps halfway through a change.
  void Abandon() {
    in_use = nullptr;
    std::construct_at(&buffers);
  }

  std::atomic<const Snapshot*> in_use = nullptr;
  ThreadCounters counters;
  Buffers buffers;
};

// A hazard pointer: the snapshot is not freed while a thread names it.
class Pin {
 public:
  Pin(const std::atomic<const Snapshot*>& current, ThreadState& thread)
      : thread_(thread) {
    do {
      snapshot_ = current.load();
      thread.in_use.store(snapshot_);
    } while (snapshot_ != current.load());
  }
  Pin(const Pin&) = delete;
  ~Pin() { thread_.in_use.store(nullptr, std::memory_order_release); }

  const Snapshot& operator*() const { return *snapshot_; }
  const Snapshot* operator->() const { return snapshot_; }

 private:
  ThreadState& thread_;
  const Snapshot* snapshot_;
};

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_THREAD_STATE_H_
