// Early returns for absl::Status and absl::StatusOr, which Abseil lacks.
#ifndef URLSIEVE_STATUS_MACROS_H_
#define URLSIEVE_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

// Returns from the enclosing function if `expression` is an error.
#define URLSIEVE_TRY(expression)                                            \
  do {                                                                      \
    if (absl::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

// Moves the value of a StatusOr into `target`, which may be a declaration, or
// returns its error from the enclosing function.
#define URLSIEVE_ASSIGN(target, expression) \
  URLSIEVE_ASSIGN_VIA(URLSIEVE_JOIN(outcome_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them.
#define URLSIEVE_ASSIGN_VIA(outcome, target, expression) \
  auto outcome = (expression);                           \
  if (!outcome.ok()) return outcome.status();            \
  target = *std::move(outcome)
// NOLINTEND(bugprone-macro-parentheses)
#define URLSIEVE_JOIN(a, b) URLSIEVE_JOIN_EXPANDED(a, b)
#define URLSIEVE_JOIN_EXPANDED(a, b) a##b

#endif  // URLSIEVE_STATUS_MACROS_H_
