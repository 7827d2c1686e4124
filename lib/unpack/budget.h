#ifndef URLSIEVE_UNPACK_BUDGET_H_
#define URLSIEVE_UNPACK_BUDGET_H_

#include <chrono>
#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "urlsieve/unpack.h"

namespace urlsieve::unpack {

// What one input has used of its limits. Each error names the limit.
class Budget {
 public:
  explicit Budget(const UnpackLimits& limits) : limits_(limits) {}

  const UnpackLimits& limits() const { return limits_; }

  void Start();
  void AddInput(uint64_t bytes) { input_ += bytes; }

  // Once one of these has failed, status() does so until the next Start().
  const absl::Status& SpendPart();
  const absl::Status& SpendBytes(uint64_t unpacked);
  const absl::Status& CheckTime();
  const absl::Status& status() const { return status_; }

  // Whether there is room for this much beside what is held.
  absl::Status CheckRoom(uint64_t bytes) const;

 private:
  friend class Held;

  const UnpackLimits limits_;
  uint64_t input_ = 0;
  uint64_t parts_ = 0;
  uint64_t unpacked_ = 0;
  uint64_t held_ = 0;
  std::chrono::nanoseconds start_ = {};
  absl::Status status_;
};

// Bytes in memory, which count against a budget while they last.
class Held {
 public:
  explicit Held(Budget& budget) : budget_(budget) {}
  Held(const Held&) = delete;
  ~Held();

  std::string_view bytes() const { return {bytes_, size_}; }

  // Adds nothing if it fails.
  absl::Status Append(std::string_view more);

 private:
  Budget& budget_;
  char* bytes_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_BUDGET_H_
