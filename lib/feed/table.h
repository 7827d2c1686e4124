#ifndef URLSIEVE_FEED_TABLE_H_
#define URLSIEVE_FEED_TABLE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "feed/columns.h"
#include "io/csv.h"
#include "io/line_reader.h"

namespace urlsieve::feed {

struct TableLayout {
  char separator = ',';
  size_t width = 0;
  uint64_t header_line = 0;  // What comes before it is a title. Zero for none.
  Schema schema;
  std::string column;  // The entries' column, as a report names it.
};

// How well the start of a text reads as a table.
struct TableFit {
  // The rows that it accounts for, to set against a line format's.
  size_t rows = 0;
  // Its header names the entries' column, or the user did.
  bool certain = false;
  // Every row reads as one entry too, but as another: "bad.example/a,b".
  bool splits_every_entry = false;
  absl::StatusOr<TableLayout> layout;
};

// Tries `separator` on `sample`. `column` is a name, a number from 1, or empty.
std::optional<TableFit> FitTable(std::string_view sample, char separator,
                                 std::string_view column);

// Gives the rows of a table, but for blank ones, comments and the header.
class TableReader {
 public:
  TableReader(io::Buffer& text, const TableLayout& layout);

  // False at the end. What the others return lasts until the next call.
  bool Next();

  bool is_title() const { return line_number_ < header_line_; }
  uint64_t line_number() const { return line_number_; }
  std::string_view row() const { return splitter_.row(); }
  std::span<const std::string_view> cells() const { return splitter_.cells(); }

 private:
  io::LineReader lines_;
  io::RowSplitter splitter_;
  char separator_;
  size_t width_;
  size_t entry_column_;
  uint64_t header_line_;
  uint64_t line_number_ = 0;
};

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_TABLE_H_
