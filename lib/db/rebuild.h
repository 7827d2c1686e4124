// A database's listings behind other filters, in the present format and in
// memory.
#ifndef URLSIEVE_DB_REBUILD_H_
#define URLSIEVE_DB_REBUILD_H_

#include <span>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "base/internal.h"
#include "urlsieve/database.h"

namespace urlsieve::db {

URLSIEVE_INTERNAL absl::StatusOr<Database> WithFilter(
    const Database& database, const FilterChoice& filter);

// Visits what WithFilter() would give for each of `filters`, but lays out the
// rules only once. Each has its `bits` set. A database lasts for its visit.
URLSIEVE_INTERNAL absl::Status WithEachFilter(
    const Database& database, std::span<const FilterChoice> filters,
    absl::FunctionRef<absl::Status(const FilterChoice&, const Database&)>
        visit);

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_REBUILD_H_
