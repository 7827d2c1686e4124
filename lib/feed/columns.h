// Which column of a table, or member of a JSON record, holds the entries.
#ifndef URLSIEVE_FEED_COLUMNS_H_
#define URLSIEVE_FEED_COLUMNS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "feed/details.h"
#include "feed/entry.h"

namespace urlsieve::feed {

// What a column's name says of it. From kCompound on, that it holds entries.
enum class Heading : uint8_t {
  kUnknown,
  kReference,  // "phish_detail_url", "comment", "filename".
  kType,       // "ioc_type".
  kToIds,      // MISP's flag.
  kLabel,      // May call a row benign.
  kCompound,   // "final_url", "dst_ip".
  kExact,      // "url", "domain".
  kIndicator,  // "ioc_value": a row's type tells what it holds.
};

Heading ClassifyHeading(std::string_view name);

// Lower-case words with one space between them: "IocType" is "ioc type".
std::string Normalize(std::string_view name);

// What a cell of a type column says of its row.
enum class RowType : uint8_t { kUnknown, kUrl, kHost, kOther };

RowType ClassifyType(std::string_view cell);

// The first rows of a table, by column. Each has a cell for every row.
struct Column {
  std::string name;  // Empty with no header.
  std::vector<std::string> cells;
};

// Where a table keeps what matters to us.
class Schema {
 public:
  // Takes the entries from `chosen`, or else from the one column that can hold
  // them. The error is kNotFound if none can, and names them if several can.
  static absl::StatusOr<Schema> Infer(std::span<const Column> columns,
                                      std::optional<size_t> chosen);

  size_t entry_column() const { return entry_; }
  const DetailColumns& details() const { return details_; }
  bool typed() const { return type_.has_value(); }

  // The row's entry, or else nothing and the reason. A feed of allow rules
  // keeps the rows that are labelled benign.
  struct RowEntry {
    std::string_view entry;
    std::string_view reason;
  };
  RowEntry Read(std::span<const std::string_view> cells, bool allow);

 private:
  RowType TypeOf(std::string_view cell);

  size_t entry_ = 0;
  std::optional<size_t> type_;
  std::optional<size_t> to_ids_;
  std::vector<size_t> labels_;
  DetailColumns details_;
  bool needs_known_type_ = false;
  absl::flat_hash_map<std::string, RowType> known_types_;
};

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_COLUMNS_H_
