// Tells the rows of a table from its other lines.
#ifndef URLSIEVE_LOGS_ROWS_H_
#define URLSIEVE_LOGS_ROWS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "io/csv.h"
#include "logs/fields.h"
#include "logs/layout.h"

namespace urlsieve::logs {

// A quick test, which most rows pass and no remark or header does.
bool IsPlainRow(std::string_view line);

// Whether it is blank, a comment or a title. A line that has a URL in its place
// is none of those, however it starts and wherever it stands.
bool IsRemark(const io::RowSplitter& row, uint64_t line, const Layout& table);

// The table that starts here, if the cells are a header.
std::optional<Layout> AsHeader(std::span<const std::string_view> cells,
                               const Layout& table, const Fields& fields);

}  // namespace urlsieve::logs

#endif  // URLSIEVE_LOGS_ROWS_H_
