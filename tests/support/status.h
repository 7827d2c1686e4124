#ifndef URLSIEVE_TESTS_SUPPORT_STATUS_H_
#define URLSIEVE_TESTS_SUPPORT_STATUS_H_

#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#define EXPECT_OK(status) EXPECT_EQ((status), absl::OkStatus())
#define ASSERT_OK(status) ASSERT_EQ((status), absl::OkStatus())

namespace urlsieve::testing {

// The value, or the end of the test with the error's message.
template <typename T>
T Must(absl::StatusOr<T> outcome) {
  if (!outcome.ok()) throw std::runtime_error(outcome.status().ToString());
  return *std::move(outcome);
}

// Empty for success.
inline std::string ErrorOf(const absl::Status& status) {
  return std::string(status.message());
}

template <typename T>
std::string ErrorOf(const absl::StatusOr<T>& outcome) {
  return ErrorOf(outcome.status());
}

}  // namespace urlsieve::testing

#endif  // URLSIEVE_TESTS_SUPPORT_STATUS_H_
