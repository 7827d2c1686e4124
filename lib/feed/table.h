// Finds a table's separator and header, and gives its rows.
#ifndef URLSIEVE_FEED_TABLE_H_
#define URLSIEVE_FEED_TABLE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "feed/columns.h"
#include "feed/sample.h"
#include "io/csv.h"
#include "io/line_reader.h"

namespace urlsieve::feed {

struct TableLayout {
  char separator = ',';
  uint64_t header_line = 0;  // What comes before it is a title. Zero for none.
  Schema schema;
  std::vector<Column> sample = {};
};

// How well the start of a text reads as a table.
struct TableFit {
  // The rows that have an entry, or a type that says why not.
  size_t rows = 0;
  // Its header names the entries' column or their type, or the user did.
  bool certain = false;
  // With no such header, its rows still leave little doubt.
  bool convincing = false;
  // Every row reads as one entry too, but as another: "bad.example/a,b".
  bool splits_every_entry = false;
  absl::StatusOr<TableLayout> layout;
};

// Tries one separator. Gives nothing if no column could hold entries.
std::optional<TableFit> FitTable(const Sample& sample, char separator);

// The best fit of any separator.
std::optional<TableFit> FindTable(const Sample& sample);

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

  // Whether the text ends in this row, inside a quote or before the cells that
  // every other row has.
  bool is_cut() const;

 private:
  io::LineReader lines_;
  io::RowSplitter splitter_;
  char separator_;
  size_t width_;
  size_t entry_column_;
  uint64_t header_line_;
  uint64_t line_number_ = 0;
  uint64_t rows_ = 0;
  uint64_t short_rows_ = 0;
};

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_TABLE_H_
