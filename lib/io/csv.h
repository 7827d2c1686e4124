// Rows of separated values, by RFC 4180 where a file keeps to it.
#ifndef URLSIEVE_IO_CSV_H_
#define URLSIEVE_IO_CSV_H_

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/line_reader.h"

namespace urlsieve::io {

// A table with one column has this separator, which no line holds.
inline constexpr char kNoSeparator = '\n';

// Splits rows into trimmed cells. With ' ' as the separator, any run of blanks
// is one and quotes mean nothing.
class RowSplitter {
 public:
  explicit RowSplitter(char separator) : separator_(separator) {}

  // Splits one line. A quote that is never closed is dropped.
  void Split(std::string_view line);

  // The same for the line that `lines` has just given. If the lines after it
  // close its quote and make it `width` cells, they are taken too. If not, the
  // quote was a stray one, and they are left to be rows of their own.
  void Split(std::string_view line, LineReader& lines,
             std::optional<size_t> width);

  // These last until the next Split(), or as long as the line if that is less.
  std::string_view row() const { return row_; }
  std::span<const std::string_view> cells() const { return cells_; }

  // Whether some cells are not views of the line.
  bool has_own_copies() const { return !unescaped_.empty(); }

  bool has_open_quote() const { return open_cell_ != 0; }

  // Makes the cell at `index` the last, by taking its separators for text.
  void JoinFrom(size_t index);

 private:
  // The size of the quoted cell that starts `text`, through its separator if it
  // has one, with its contents added to cells_. Zero if it is not well formed.
  size_t TakeQuoted(std::string_view text);

  // How many of the bytes `ahead` finish the row that has an open quote.
  size_t Continuation(std::string_view ahead,
                      std::optional<size_t> width) const;

  char separator_;
  std::string_view row_;
  std::vector<std::string_view> cells_;
  std::deque<std::string> unescaped_;
  std::string joined_;
  size_t open_cell_ = 0;  // From 1: the cell whose quote the line left open.
  bool quoted_ = false;
};

}  // namespace urlsieve::io

#endif  // URLSIEVE_IO_CSV_H_
