#include "screen/per_thread.h"

#include <mutex>
#include <vector>

namespace urlsieve::screen {
namespace {

struct Numbers {
  std::mutex mutex;
  std::vector<uint32_t> free;
  uint32_t highest = 0;
};

// Never destroyed, since threads may end after main() does.
Numbers& AllNumbers() {
  static auto* const numbers = new Numbers;
  return *numbers;
}

}  // namespace

uint32_t ThreadNumber::Take() {
  struct Lease {
    ~Lease() {
      const std::lock_guard lock(AllNumbers().mutex);
      AllNumbers().free.push_back(number_);
      number_ = 0;
    }
  };
  thread_local const Lease lease;

  Numbers& numbers = AllNumbers();
  const std::lock_guard lock(numbers.mutex);
  if (numbers.free.empty()) numbers.free.push_back(++numbers.highest);
  number_ = numbers.free.back();
  numbers.free.pop_back();
  return number_;
}

}  // namespace urlsieve::screen
