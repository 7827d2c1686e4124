#ifndef URLSIEVE_BASE_LAUNCH_H_
#define URLSIEVE_BASE_LAUNCH_H_

#include <cstddef>
#include <future>

namespace urlsieve {

// For std::async: a thread if so many small steps repay one, and if one can be
// had. Otherwise the work is done when its result is asked for.
inline std::launch LaunchFor(size_t steps) {
  return steps < 20'000 ? std::launch::deferred
                        : std::launch::deferred | std::launch::async;
}

}  // namespace urlsieve

#endif  // URLSIEVE_BASE_LAUNCH_H_
