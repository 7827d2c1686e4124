#ifndef URLSIEVE_SCREEN_THREAD_COUNTERS_H_
#define URLSIEVE_SCREEN_THREAD_COUNTERS_H_

#include <array>
#include <atomic>
#include <cstdint>

#include "urlsieve/result.h"

namespace urlsieve::screen {

// Written by one thread and read by any, so it needs no locked instruction.
class Count {
 public:
  void operator+=(uint64_t amount) {
    value_.store(get() + amount, std::memory_order_relaxed);
  }
  uint64_t get() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<uint64_t> value_ = 0;
};

// One thread's share of the counters.
struct ThreadCounters {
  Count& Of(Verdict verdict) { return verdicts[static_cast<size_t>(verdict)]; }

  void AddTo(Counters& total) const {
    const uint64_t cleared = cleared_by_fast_path.get();
    const auto of = [&](Verdict verdict) {
      return verdicts[static_cast<size_t>(verdict)].get();
    };
    total.blocked += of(Verdict::kBlocked);
    total.flagged += of(Verdict::kFlagged);
    total.allowed += of(Verdict::kAllowed);
    total.clean += of(Verdict::kClean) + cleared;
    total.maybe += of(Verdict::kMaybe);
    total.invalid += of(Verdict::kInvalid);
    total.urls = total.blocked + total.flagged + total.allowed + total.clean +
                 total.maybe + total.invalid;
    total.accesses_avoided += accesses_avoided.get() + cleared;
    total.false_positives += false_positives.get();
    total.disk_accesses += disk_accesses.get();
    total.server_accesses += server_accesses.get();
    total.cache_hits += cache_hits.get();
  }

  Count cleared_by_fast_path;  // Each is clean, and an access avoided.
  std::array<Count, 6> verdicts;
  Count accesses_avoided;
  Count false_positives;
  Count disk_accesses;
  Count server_accesses;
  Count cache_hits;
};

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_THREAD_COUNTERS_H_
