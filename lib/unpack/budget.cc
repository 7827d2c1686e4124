#include "unpack/budget.h"

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <new>

#include "base/status.h"

namespace urlsieve::unpack {
namespace {

constexpr uint64_t kHarmlessBytes = uint64_t{64} << 20;

// Not the clock's, so that a busy machine or a slow reader changes no result.
std::chrono::nanoseconds ThreadTime() {
  timespec time = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) +
         std::chrono::nanoseconds(time.tv_nsec);
}

template <typename... Words>
absl::Status PastLimit(const Words&... words) {
  return absl::ResourceExhaustedError(Concat("past the limit of ", words...));
}

}  // namespace

void Budget::Start() {
  input_ = parts_ = unpacked_ = 0;
  start_ = ThreadTime();
  status_ = absl::OkStatus();
}

const absl::Status& Budget::SpendPart() {
  const uint64_t earned = input_ >> 10;
  ++parts_;
  if (parts_ > earned && parts_ - earned > limits_.parts) {
    status_.Update(PastLimit(limits_.parts + earned, " parts"));
  }
  return CheckTime();
}

const absl::Status& Budget::SpendBytes(uint64_t unpacked) {
  unpacked_ += unpacked;
  if (unpacked_ > kHarmlessBytes && unpacked_ / (input_ + 1) >= limits_.ratio) {
    status_.Update(PastLimit("ratio: it unpacks to over ", limits_.ratio,
                             " times its size"));
  }
  return CheckTime();
}

const absl::Status& Budget::CheckTime() {
  const std::chrono::seconds earned(input_ >> 20);
  if (std::chrono::ceil<std::chrono::milliseconds>(ThreadTime() - start_ -
                                                   earned) > limits_.time) {
    status_.Update(PastLimit("time: ", (limits_.time + earned).count(), " ms"));
  }
  return status_;
}

absl::Status Budget::CheckRoom(uint64_t bytes) const {
  if (held_ + bytes <= limits_.held_bytes) return absl::OkStatus();
  return PastLimit("size: ", limits_.held_bytes, " bytes held in memory");
}

Held::~Held() {
  budget_.held_ -= size_;
  std::free(bytes_);
}

absl::Status Held::Append(std::string_view more) {
  URLSIEVE_TRY(budget_.CheckRoom(more.size()));
  if (size_ + more.size() > capacity_) {
    // Unlike a string, realloc() moves a large block without copying it.
    const size_t capacity = std::max(size_ + more.size(), capacity_ / 4 * 5);
    void* const larger = std::realloc(bytes_, capacity);
    if (larger == nullptr) throw std::bad_alloc();
    bytes_ = static_cast<char*>(larger);
    capacity_ = capacity;
  }
  std::ranges::copy(more, bytes_ + size_);
  size_ += more.size();
  budget_.held_ += more.size();
  return absl::OkStatus();
}

}  // namespace urlsieve::unpack
