#ifndef URLSIEVE_SCREEN_SEAT_H_
#define URLSIEVE_SCREEN_SEAT_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "screen/matcher.h"
#include "screen/recent_hosts.h"
#include "screen/snapshot.h"
#include "screen/tally.h"

namespace urlsieve::screen {

// What one thread owns in a screener. The alignment keeps threads off each
// other's cache lines.
struct alignas(128) Seat {
  std::atomic<const Snapshot*> in_use = nullptr;
  Tally tally;
  std::unique_ptr<RecentHosts> recent_hosts;
  uint64_t recent_hosts_serial = 0;  // Of the snapshot whose gate answered.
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

  // What this very snapshot's gate has said on this thread.
  RecentHosts& recent_hosts() const {
    if (seat_.recent_hosts_serial != snapshot_->serial) [[unlikely]] {
      seat_.recent_hosts = std::make_unique<RecentHosts>();
      seat_.recent_hosts_serial = snapshot_->serial;
    }
    return *seat_.recent_hosts;
  }

 private:
  Seat& seat_;
  const Snapshot* snapshot_;
};

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_SEAT_H_
