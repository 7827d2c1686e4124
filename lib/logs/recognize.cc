#include "logs/recognize.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/words.h"
#include "feed/entry.h"
#include "feed/formats/csv.h"
#include "feed/headings.h"
#include "feed/reader.h"
#include "feed/table.h"
#include "logs/syntax.h"

namespace urlsieve::logs {
namespace {

using Syntax = Layout::Syntax;
using Lines = std::vector<std::string_view>;

constexpr ByteSet kLineEnds("\r\n");

// The first lines that are whole, blank ones included.
Lines FirstLines(const io::Buffer& text) {
  constexpr size_t kMost = 200;
  Lines lines;
  for (std::string_view rest = text.data();
       !rest.empty() && lines.size() < kMost;) {
    const size_t end = kLineEnds.Find(rest);
    if (end == rest.size() && !text.at_end()) break;
    lines.push_back(rest.substr(0, end));
    rest.remove_prefix(end);
    ConsumePrefix(rest, "\r");
    ConsumePrefix(rest, "\n");
  }
  return lines;
}

bool IsRecord(std::string_view line) {
  return !Trim(line).empty() && !line.starts_with('#');
}

std::optional<Syntax> SyntaxOf(std::string_view line) {
  line = Trim(line);
  if (line.starts_with('{') && Trim(line.substr(1)).starts_with('"')) {
    return Syntax::kJson;
  }
  Cells cells;
  if (SplitSquid(line, 0, cells)) return Syntax::kSquid;
  if (SplitCommonLog(line, 0, cells)) return Syntax::kCommonLog;
  return std::nullopt;
}

Layout LayoutOf(Syntax syntax, const Fields& fields) {
  Layout layout{syntax};
  std::vector<std::string> names;
  if (syntax == Syntax::kSquid) {
    names.assign(kSquidNames.begin(), kSquidNames.end());
  } else if (syntax == Syntax::kCommonLog) {
    names.assign(kCommonLogNames.begin(), kCommonLogNames.end());
  }
  const size_t named = names.size();
  const size_t words = std::min(fields.last_number(), kMaxWords);
  if (syntax != Syntax::kCommonLog) names.resize(std::max(named, words));
  layout.SetNames(std::move(names), fields);
  // The words of a common log come after its named cells.
  for (size_t i = 0; syntax == Syntax::kCommonLog && i < words; ++i) {
    for (const Use use : fields.UsesOfNumber(i + 1)) {
      layout.used.push_back({named + i, use});
    }
  }
  return layout;
}

// By a directive or by the first record.
std::optional<Layout> FindSignature(const Lines& lines, const Fields& fields) {
  for (const std::string_view line : lines) {
    if (Layout::IsFieldsDirective(line)) return Layout{Syntax::kZeek};
    if (!IsRecord(line)) continue;
    const std::optional<Syntax> syntax = SyntaxOf(line);
    if (!syntax) break;
    return LayoutOf(*syntax, fields);
  }
  return std::nullopt;
}

// For a log whose start is damaged, or has been cut off.
std::optional<Layout> FindUsualSyntax(const Lines& lines,
                                      const Fields& fields) {
  for (const Syntax syntax :
       {Syntax::kJson, Syntax::kSquid, Syntax::kCommonLog}) {
    const auto fitting = std::ranges::count(lines, syntax, SyntaxOf);
    if (fitting > 0 && 2 * fitting >= std::ranges::count_if(lines, IsRecord)) {
      return LayoutOf(syntax, fields);
    }
  }
  if (std::ranges::none_of(lines, Layout::IsFieldsDirective))
    return std::nullopt;
  return Layout{Syntax::kZeek};
}

// Whether the rows have names or paths under the columns that should.
bool FitsRows(const Layout& table, std::span<const std::string_view> rows) {
  io::RowSplitter splitter(table.separator);
  size_t fitting = 0;
  size_t others = 0;
  for (const std::string_view row : rows) {
    splitter.Split(row);
    std::string text;
    for (const Layout::Column& column : table.used) {
      if (!column.holds_url() || column.index >= splitter.cells().size())
        continue;
      const std::string_view cell = splitter.cells()[column.index];
      if (cell != "-") text += cell;
    }
    if (!text.empty())
      ++(text.find_first_of("./:") != text.npos ? fitting : others);
  }
  return fitting > others;
}

// A table whose header names the fields of a request. One with a column such
// as "ioc_value" is a feed, whose "url" may be a reference.
std::optional<Layout> FindNamedTable(const Lines& lines, const Fields& fields) {
  constexpr size_t kMaxTitleLines = 20;
  const auto holds_url = [&](auto& name) { return fields.HoldsUrl(name); };
  const auto is_known = [](const Layout::Column& column) {
    return column.holds_url() && column.use.role != kOtherUrl;
  };
  const auto heads_indicators = [](auto& name) {
    return feed::ClassifyHeading(name) == feed::Heading::kIndicator;
  };
  for (size_t i = 0; i < std::min(lines.size(), kMaxTitleLines); ++i) {
    for (const char separator : {'\t', ',', ';', '|'}) {
      io::RowSplitter splitter(separator);
      splitter.Split(lines[i]);
      const auto names = splitter.cells();
      if (names.size() < 2 || std::ranges::none_of(names, holds_url)) continue;
      Layout table{Syntax::kTable, separator, {}, i + 1};
      table.SetNames({names.begin(), names.end()}, fields);
      if (!fields.chosen().empty() ||
          (std::ranges::any_of(table.used, is_known) &&
           FitsRows(table, std::span(lines).subspan(i + 1)) &&
           std::ranges::none_of(names, heads_indicators))) {
        return table;
      }
    }
  }
  return std::nullopt;
}

absl::Status Unknown() {
  return absl::InvalidArgumentError(
      "is not a log, table or list in which a URL or host can be told; name "
      "its fields with --url, or use `urlsieve scan`");
}

// In a log, a column of addresses is as likely to be the clients.
absl::Status CheckIsNotOfClients(const feed::TableLayout& table,
                                 IfUnsure if_unsure) {
  const auto mostly = [](const feed::Column& column, auto test) {
    return 2 * std::ranges::count_if(column.cells, test) >
           std::ssize(column.cells);
  };
  const bool has_addresses =
      mostly(table.sample[table.schema.entries[0]], feed::IsAddressEntry);
  if (if_unsure == IfUnsure::kRefuse &&
      (has_addresses || table.separator == ' ')) {
    return Unknown();
  }
  for (size_t i = 1;
       has_addresses && table.separator == ' ' && i < table.sample.size();
       ++i) {
    if (!mostly(table.sample[i], feed::HasScheme)) continue;
    return absl::InvalidArgumentError(
        Concat("ambiguous table: the URLs could be in column 1 or column ",
               i + 1, "; choose with --column"));
  }
  return absl::OkStatus();
}

// As the compiler finds a feed's column.
absl::StatusOr<std::optional<feed::TableLayout>> FindFeedTable(
    const feed::Sample& sample) {
  if (&feed::Recognize(sample) == &feed::kCsv) {
    URLSIEVE_ASSIGN(feed::TableLayout table, feed::CsvLayout(sample));
    return table;
  }
  // A lone column's header is not a row to answer.
  if (auto fit = feed::FitTable(sample, io::kNoSeparator)) {
    if (fit->certain && fit->layout.ok()) return *std::move(fit->layout);
  }
  return std::nullopt;
}

Layout LayoutOf(feed::TableLayout table, const Fields& fields) {
  Layout layout{Syntax::kTable, table.separator, {}, table.header_line};
  layout.SetNames(std::move(table.schema.names), fields);
  if (fields.chosen().empty()) layout.ChooseCell(table.schema.entries[0]);
  return layout;
}

absl::StatusOr<Layout> FindTableOrList(feed::Sample sample,
                                       const Fields& fields,
                                       IfUnsure if_unsure) {
  const bool is_chosen = !fields.chosen().empty();
  if (is_chosen) sample.column = fields.chosen()[0];
  auto table = FindFeedTable(sample);
  if (fields.last_number() > 0 && !fields.is_column() &&
      !(table.ok() && *table && (*table)->separator != ' ')) {
    return LayoutOf(Syntax::kWords, fields);
  }
  if (!table.ok() && !is_chosen && if_unsure == IfUnsure::kRefuse)
    return Unknown();
  URLSIEVE_TRY(table.status());
  if (*table) {
    if (!is_chosen) URLSIEVE_TRY(CheckIsNotOfClients(**table, if_unsure));
    return LayoutOf(**std::move(table), fields);
  }
  if (sample.text.empty()) return Layout();
  if (is_chosen && sample.column != "1") {
    return absl::InvalidArgumentError(Concat("has no column ", sample.column));
  }
  if (if_unsure == IfUnsure::kTakeLines) return Layout();
  if (Trim(sample.text).starts_with('{') ||
      Trim(sample.text).starts_with("[\n") ||
      Trim(sample.text).starts_with("[{")) {
    return absl::InvalidArgumentError(
        "is JSON, but not one record to a line; `jq -c` writes that");
  }
  const auto is_url = [](const std::string& line) {
    return !kBlanks.AnyIn(line) && feed::IsEntry(line);
  };
  if (!sample.Mostly(is_url)) return Unknown();
  return Layout{Syntax::kList};
}

}  // namespace

absl::StatusOr<Layout> Recognize(io::Buffer& text, const Fields& fields,
                                 IfUnsure if_unsure) {
  // A column's number counts the cells of a plain table.
  const bool may_be_log = !fields.is_column() || fields.last_number() == 0;
  if (may_be_log) {
    if (auto log = FindSignature(FirstLines(text), fields))
      return *std::move(log);
  }
  absl::StatusOr<feed::Sample> sample = feed::Sample::Of(text);
  const Lines lines = FirstLines(text);
  if (may_be_log) {
    std::optional<Layout> log = FindSignature(lines, fields);
    if (!log) log = FindNamedTable(lines, fields);
    if (!log) log = FindUsualSyntax(lines, fields);
    if (log) return *std::move(log);
  }
  URLSIEVE_TRY(text.status());
  if (!sample.ok()) return absl::InvalidArgumentError("is not text");
  return FindTableOrList(*std::move(sample), fields, if_unsure);
}

}  // namespace urlsieve::logs
