// Which columns of a table, or members of a record, hold the entries.
#ifndef URLSIEVE_FEED_COLUMNS_H_
#define URLSIEVE_FEED_COLUMNS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace urlsieve::feed {

// The first rows of a table, by column. Each has a cell for every row.
struct Column {
  std::string name;  // Empty with no header.
  std::vector<std::string> cells;
};

// Where a table keeps its entries.
struct Schema {
  enum class Join : uint8_t {
    kFirst,   // A row's entry is in the first of the columns that has one.
    kEach,    // Each column is a list of its own.
    kRange,   // They are a range's first address and its last.
    kPrefix,  // They are a range's first address, and its length or mask.
  };

  std::vector<std::string> names;  // Of all columns.
  std::vector<size_t> entries;     // Never empty.
  Join join = Join::kFirst;
  std::optional<size_t> type = {};
  // The entries' column also holds what is no entry, so the type must tell.
  bool needs_known_type = false;
};

// Takes the entries from `chosen`, or else from the columns that can hold them.
// The error is kNotFound if none can, and names them if it takes a choice.
absl::StatusOr<Schema> InferSchema(std::span<const Column> columns,
                                   std::optional<size_t> chosen);

// Whether `host` is the host of `entry`, or a domain above that.
bool IsHostOf(std::string_view host, std::string_view entry);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_COLUMNS_H_
