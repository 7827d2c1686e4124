// The handles that the three libraries share, and the wall that keeps
// exceptions out of C.
#ifndef URLSIEVE_C_API_HANDLES_H_
#define URLSIEVE_C_API_HANDLES_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/internal.h"
#include "base/status.h"
#include "urlsieve/c_api.h"
#include "urlsieve/database.h"
#include "urlsieve/screener.h"

struct urlsieve_database {
  urlsieve::Database database;
};

struct urlsieve_screener {
  urlsieve::Screener screener;
};

namespace urlsieve::c_api {

// Null for success.
URLSIEVE_INTERNAL urlsieve_error* NewError(const absl::Status& status) noexcept;

// The error for the exception that is being handled.
URLSIEVE_INTERNAL urlsieve_error* CaughtError() noexcept;

URLSIEVE_INTERNAL ScreenerOptions
OptionsOf(const urlsieve_screener_options* options);

// Runs `work`, which returns a status, unless one of `required` is null or
// false.
template <typename Work, typename... Arguments>
urlsieve_error* Guard(const Work& work, Arguments... required) noexcept {
  try {
    if (!(... && required)) {
      return NewError(absl::InvalidArgumentError("an argument is NULL"));
    }
    return NewError(work());
  } catch (...) {
    return CaughtError();
  }
}

// The same for `make`, which returns a StatusOr of what a new handle holds.
template <typename Handle, typename Make, typename... Arguments>
urlsieve_error* Create(Handle** out, const Make& make,
                       Arguments... required) noexcept {
  if (out != nullptr) *out = nullptr;
  return Guard(
      [&]() -> absl::Status {
        URLSIEVE_ASSIGN(auto contents, make());
        // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): Guard does.
        *out = new Handle{std::move(contents)};
        return absl::OkStatus();
      },
      out, required...);
}

// For `required`: an array may be null if it is empty.
template <typename T>
bool IsArray(const T* items, size_t count) {
  return items != nullptr || count == 0;
}

inline const char* OrEmpty(const char* text) {
  return text == nullptr ? "" : text;
}

}  // namespace urlsieve::c_api

#endif  // URLSIEVE_C_API_HANDLES_H_
