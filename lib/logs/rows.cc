#include "logs/rows.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/words.h"
#include "feed/entry.h"
#include "feed/headings.h"

namespace urlsieve::logs {
namespace {

// "# 5 rows" and "####", but not "#1,..." or "//host/x".
bool StartsAsComment(std::string_view line) {
  line = Trim(line);
  if (!IsComment(line)) return false;
  const size_t marks = std::min(line.find_first_not_of(line[0]), line.size());
  return marks == line.size() || kBlanks.Has(line[marks]);
}

bool HasUrlInPlace(std::span<const std::string_view> cells,
                   const Layout& table) {
  return cells.size() == table.names.size() &&
         std::ranges::any_of(table.used, [cells](const Layout::Column& column) {
           std::string_view cell = cells[column.index];
           ConsumePrefix(cell, "//");
           return column.holds_url() && feed::IsEntry(cell);
         });
}

}  // namespace

bool IsPlainRow(std::string_view line) {
  return absl::ascii_isdigit(line[0]) ||
         (line.contains("://") && !IsComment(Trim(line)));
}

bool IsRemark(const io::RowSplitter& row, uint64_t line, const Layout& table) {
  if (std::ranges::all_of(row.cells(), &std::string_view::empty)) return true;
  return (line < table.header_line || StartsAsComment(row.row())) &&
         !HasUrlInPlace(row.cells(), table);
}

// A word such as "url" may be a value too, as in a feed's column of types. So
// there a new header must have two names that we know.
std::optional<Layout> AsHeader(std::span<const std::string_view> cells,
                               const Layout& table, const Fields& fields) {
  if (table.header_line == 0) return std::nullopt;
  if (std::ranges::equal(cells, table.names, feed::SameName)) return table;
  const auto is_known = [&](std::string_view cell) {
    return !fields.UsesOfName(cell).empty() ||
           std::ranges::any_of(table.names, [cell](auto& name) {
             return feed::SameName(cell, name);
           });
  };
  const auto is_value = [&](std::string_view cell) {
    return !cell.empty() && (absl::ascii_isdigit(cell[0]) ||
                             (feed::IsEntry(cell) && !is_known(cell)));
  };
  if (cells.size() < 2 || std::ranges::any_of(cells, is_value)) {
    return std::nullopt;
  }
  const auto holds_url = [&](auto& name) { return fields.HoldsUrl(name); };
  const bool is_log =
      !fields.is_column() && std::ranges::any_of(table.names, holds_url);
  if (!is_log && std::ranges::count_if(cells, is_known) < 2)
    return std::nullopt;

  Layout next = table;
  next.SetNames({cells.begin(), cells.end()}, fields);
  for (const auto& [index, use] : table.used) {
    if (use.role != kCell) continue;
    const auto moved = std::ranges::find(cells, table.names[index]);
    if (moved != cells.end()) next.ChooseCell(moved - cells.begin());
  }
  if (std::ranges::none_of(next.used, &Layout::Column::holds_url))
    return std::nullopt;
  return next;
}

}  // namespace urlsieve::logs
