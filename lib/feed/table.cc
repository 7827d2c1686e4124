#include "feed/table.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "base/strings.h"
#include "base/words.h"
#include "feed/entry.h"
#include "feed/headings.h"
#include "feed/reasons.h"
#include "feed/row_reader.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

constexpr size_t kMaxTitleRows = 20;

// A row of the sample.
struct Row {
  uint64_t line = 0;
  bool comment = false;
  std::string text;
  std::vector<std::string> cells;

  bool HasEntry() const {
    std::vector<std::string_view> entries;
    return std::ranges::any_of(
        cells, [&entries](auto& cell) { return CellEntries(cell, entries); });
  }
};

// A ';' may also end an empty first cell, and a '#' start a failed formula.
bool IsCommentRow(std::string_view line, char separator, bool has_header) {
  static const io::Regex kFormulaError(R"((?-i)^#(N/A|[A-Z/0]+[!?])[,;\t])");
  if (!IsComment(line) || kFormulaError.Matches(line)) return false;
  return !(has_header && separator == ';' && line[0] == ';' &&
           !line.starts_with("; "));
}

bool IsBlank(std::span<const std::string_view> cells) {
  return std::ranges::all_of(cells, &std::string_view::empty);
}

std::vector<Row> SplitSample(std::string_view sample, char separator) {
  io::Buffer text(io::MemorySource(sample));
  io::LineReader lines(text);
  io::RowSplitter splitter(separator);
  std::vector<Row> rows;
  for (std::string_view line; lines.Next(line);) {
    Row row{lines.number(), IsCommentRow(Trim(line), separator, true), {}, {}};
    if (row.comment) {
      line = Trim(line);
      splitter.Split(
          line.substr(std::min(line.find_first_not_of(line[0]), line.size())));
    } else {
      splitter.Split(line, lines, /*width=*/std::nullopt);
    }
    if (IsBlank(splitter.cells())) continue;
    row.text = Trim(splitter.row());
    row.cells.assign(splitter.cells().begin(), splitter.cells().end());
    rows.push_back(std::move(row));
  }
  return rows;
}

// The most common number of cells; of two as common, the larger.
size_t UsualWidth(std::span<const Row> rows) {
  std::map<size_t, size_t> counts;
  for (const Row& row : rows) counts[row.cells.size()] += row.comment ? 0 : 1;
  size_t usual = 0;
  size_t most = 1;
  for (const auto& [width, count] : counts) {
    if (count >= most) usual = width;
    most = std::max(most, count);
  }
  return usual;
}

std::optional<size_t> FindName(const Row& row, std::string_view name) {
  const std::string wanted = Normalize(name);
  if (wanted.empty()) return std::nullopt;
  const auto cell = std::ranges::find(row.cells, wanted, Normalize);
  if (cell == row.cells.end()) return std::nullopt;
  return cell - row.cells.begin();
}

// How sure we can be that `row` is the header of `below`; zero if it is not.
enum HeaderRank : uint8_t { kNoHeader, kWords, kNamesEntries, kNamesChoice };

HeaderRank RankAsHeader(const Row& row, std::span<const Row> below,
                        size_t width, std::string_view column) {
  if ((row.comment && row.cells.size() != width) || row.HasEntry()) {
    return kNoHeader;
  }
  if (FindName(row, column)) return kNamesChoice;
  // In a row such as "url,oops", the "url" is a type like those below it.
  const auto heads_types = [below](size_t i) {
    const auto first = std::ranges::find(below, false, &Row::comment);
    return first != below.end() && i < first->cells.size() &&
           first->HasEntry() &&
           ClassifyType(first->cells[i]) != RowType::kUnknown;
  };
  // A spreadsheet pads a title with empty cells.
  bool all_words =
      row.cells.size() == width &&
      2 * std::ranges::count(row.cells, "") < std::ssize(row.cells);
  for (size_t i = 0; i < row.cells.size(); ++i) {
    const std::string& cell = row.cells[i];
    if (IsHash(cell) ||
        (ClassifyType(cell) != RowType::kUnknown && heads_types(i))) {
      return kNoHeader;
    }
    all_words &= cell.empty() || !absl::ascii_isdigit(cell[0]);
  }
  const bool names_entries = std::ranges::any_of(row.cells, [](auto& cell) {
    static constexpr ByteSet kFilterSyntax("^*$=");
    return !kFilterSyntax.AnyIn(cell) &&
           ClassifyHeading(cell) >= Heading::kCompound;
  });
  if (names_entries && (width == 1 || row.cells.size() > 1)) {
    return kNamesEntries;
  }
  // Words in a comment are prose, unless they name a range's columns.
  const bool names_range = row.cells.size() > 1 &&
                           IsNamed(row.cells[0], "start") &&
                           IsNamed(row.cells[1], "end");
  return all_words && width > 1 && (!row.comment || names_range) ? kWords
                                                                 : kNoHeader;
}

struct Header {
  const Row* row = nullptr;
  HeaderRank rank = kNoHeader;
};

// The best of the first rows. A title may hold a link, so a row that names the
// entries' column may follow one.
Header FindHeader(std::span<const Row> rows, std::string_view column) {
  const size_t width = UsualWidth(rows);
  Header best;
  size_t seen = 0;
  bool seen_entry = false;
  for (size_t i = 0; i < rows.size() && seen < kMaxTitleRows; ++i) {
    const Row& row = rows[i];
    const HeaderRank rank =
        RankAsHeader(row, rows.subspan(i + 1), width, column);
    const bool wins = seen_entry ? !row.comment && width > 1 &&
                                       rank > std::max(best.rank, kWords)
                                 : rank != kNoHeader && rank >= best.rank;
    if (wins) best = {&row, rank};
    if (row.comment) continue;
    ++seen;
    // Under a real header, what follows is data whatever it holds.
    seen_entry |=
        row.HasEntry() || (best.rank > kWords && best.row != &row &&
                           std::ranges::count(best.row->cells, "") == 0);
  }
  return best;
}

std::vector<Column> ByColumn(const Row* header, std::span<const Row> rows,
                             size_t width) {
  std::vector<Column> columns(width);
  for (size_t i = 0; i < width; ++i) {
    if (header != nullptr) columns[i].name = header->cells[i];
    for (const Row& row : rows) {
      columns[i].cells.push_back(i < row.cells.size() ? row.cells[i] : "");
    }
  }
  return columns;
}

// The user's choice as an index, if there is one.
absl::StatusOr<std::optional<size_t>> FindChoice(std::string_view column,
                                                 const Row* header,
                                                 size_t width) {
  if (column.empty()) return std::nullopt;
  size_t number = 0;
  if (absl::SimpleAtoi(ToAbsl(column), &number)) {
    if (number >= 1 && number <= width) return number - 1;
    return absl::InvalidArgumentError(
        Concat("has no column ", column, "; its columns are 1 to ", width));
  }
  if (header != nullptr && FindName(*header, column)) {
    return FindName(*header, column);
  }
  return absl::InvalidArgumentError(Concat(
      "has no column named ", column, "; ",
      header == nullptr
          ? "it has no header"
          : "it has " + absl::StrJoin(header->cells, ", ").substr(0, 500)));
}

bool MostlyHoldsEntries(const Column& column) {
  return 2 * std::ranges::count_if(column.cells, IsEntry) >
         std::ssize(column.cells);
}

// Sets `fit.rows` and `fit.splits_every_entry`.
void CountRows(std::span<const Row> rows, const absl::StatusOr<Schema>& schema,
               TableFit& fit) {
  size_t split = 0;
  std::vector<std::string_view> entries;
  for (const Row& row : rows) {
    if (!schema.ok()) {
      fit.rows += row.HasEntry() ? 1 : 0;
      continue;
    }
    const bool has_entry = std::ranges::any_of(schema->entries, [&](size_t i) {
      return i < row.cells.size() && CellEntries(row.cells[i], entries);
    });
    const bool has_type =
        schema->type && *schema->type < row.cells.size() &&
        ClassifyType(row.cells[*schema->type]) != RowType::kUnknown;
    fit.rows += has_entry || has_type ? 1 : 0;
    const std::string_view whole = SoleEntry(row.text);
    split += has_entry && !whole.empty() && whole != entries[0] ? 1 : 0;
  }
  fit.splits_every_entry = split == rows.size();
}

}  // namespace

std::optional<TableFit> FitTable(const Sample& sample, char separator) {
  const bool one_column = separator == io::kNoSeparator;
  if (!one_column && !sample.text.contains(separator)) {
    return std::nullopt;
  }
  const std::vector<Row> all = SplitSample(sample.text, separator);
  const bool blanks = separator == ' ';
  const Header header = blanks ? Header() : FindHeader(all, sample.column);
  const uint64_t header_line = header.row != nullptr ? header.row->line : 0;
  std::vector<Row> rows;
  std::ranges::copy_if(all, std::back_inserter(rows), [&](const Row& row) {
    return row.line > header_line && !row.comment &&
           !IsCommentRow(row.text, separator, header_line != 0);
  });
  const size_t width =
      header.row != nullptr ? header.row->cells.size() : UsualWidth(rows);
  if (width < (one_column ? 1 : 2)) return std::nullopt;

  std::vector<Column> columns = ByColumn(header.row, rows, width);
  const auto choice = FindChoice(sample.column, header.row, width);
  std::optional<size_t> chosen = choice.value_or(std::nullopt);
  const bool by_user = chosen.has_value();
  // Between blanks the entry comes first. A second one calls for a choice.
  if (blanks && !by_user &&
      !(MostlyHoldsEntries(columns[0]) && MostlyHoldsEntries(columns[1]))) {
    chosen = 0;
  }
  absl::StatusOr<Schema> schema = InferSchema(columns, chosen);
  if (absl::IsNotFound(schema.status())) return std::nullopt;

  TableFit fit;
  CountRows(rows, schema, fit);
  const bool names_type =
      schema.ok() && schema->type &&
      ClassifyHeading(schema->names[*schema->type]) == Heading::kType;
  fit.certain = header.rank == kNamesChoice ||
                ((header.rank == kNamesEntries || names_type) &&
                 (rows.empty() || UsualWidth(rows) * 2 > width));
  // Prose has blanks, and a report has commas and citations. Where it could be
  // either, nearly every row must fit.
  const bool defanged = IsDefanged(sample.text);
  const bool all_fit =
      20 * fit.rows >= 19 * rows.size() && rows.size() > 1 &&
      std::ranges::all_of(rows, [](auto& row) { return row.cells.size() > 1; });
  if (by_user) {
    fit.convincing = !blanks || all_fit;
  } else if (defanged) {
    fit.convincing = all_fit && !blanks && schema.ok();
  } else {
    fit.convincing = blanks ? all_fit : 2 * fit.rows > rows.size();
  }
  if (header.rank == kNamesChoice) fit.rows = rows.size();
  fit.rows += header.row != nullptr && !header.row->comment ? 1 : 0;

  if (choice.ok() && schema.ok()) {
    fit.layout = TableLayout{separator, header_line, *std::move(schema),
                             std::move(columns)};
  } else {
    fit.layout = choice.ok() ? schema.status() : choice.status();
  }
  return fit;
}

std::optional<TableFit> FindTable(const Sample& sample) {
  const auto merit = [](const TableFit& fit) {
    return std::tuple(fit.certain, fit.certain || fit.convincing, fit.rows);
  };
  std::optional<TableFit> best;
  for (const char separator : {'\t', ',', ';', '|', ' '}) {
    std::optional<TableFit> fit = FitTable(sample, separator);
    if (fit && (!best || merit(*fit) > merit(*best))) best = std::move(fit);
  }
  return best;
}

TableReader::TableReader(io::Buffer& text, const TableLayout& layout)
    : lines_(text),
      splitter_(layout.separator),
      separator_(layout.separator),
      width_(layout.schema.names.size()),
      entry_column_(layout.schema.entries[0]),
      header_line_(layout.header_line) {}

bool TableReader::is_cut() const {
  return lines_.lacks_line_end() &&
         (splitter_.has_open_quote() ||
          (cells().size() < width_ && short_rows_ == 1 && rows_ > 1 &&
           separator_ != ' '));
}

bool TableReader::Next() {
  for (std::string_view line; lines_.Next(line);) {
    line_number_ = lines_.number();
    if (IsCommentRow(Trim(line), separator_, header_line_ != 0)) continue;
    splitter_.Split(line, lines_, width_);
    if (line_number_ == header_line_ || IsBlank(cells())) continue;
    rows_ += is_title() ? 0 : 1;
    short_rows_ += !is_title() && cells().size() < width_ ? 1 : 0;
    // Cells beyond the last column are the rest of a URL that was not quoted.
    if (cells().size() > width_ && entry_column_ + 1 == width_ &&
        separator_ != '\t' && separator_ != ' ' &&
        cells()[entry_column_].contains('/')) {
      splitter_.JoinFrom(entry_column_);
    }
    return true;
  }
  return false;
}

}  // namespace urlsieve::feed
