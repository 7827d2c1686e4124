// What is checked and reported before a new database replaces an old one.
#ifndef URLSIEVE_COMPILE_REVIEW_H_
#define URLSIEVE_COMPILE_REVIEW_H_

#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "urlsieve/compiler.h"
#include "urlsieve/database.h"

namespace urlsieve {

// Names each feed that has shrunk or dropped out, unless `options` accept that.
absl::Status CheckReplacement(const DatabaseInfo& before,
                              const DatabaseInfo& after,
                              const CompilerOptions& options);

// Sorted by rule.
absl::StatusOr<std::vector<UndoneRule>> FindUndone(const Database& database);

}  // namespace urlsieve

#endif  // URLSIEVE_COMPILE_REVIEW_H_
