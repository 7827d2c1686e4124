#include "logs/layout.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/words.h"
#include "io/csv.h"

namespace urlsieve::logs {

bool Layout::IsFieldsDirective(std::string_view line) {
  return line.size() > 8 &&
         (line.starts_with("#Fields:") ||
          (line.starts_with("#fields") && !absl::ascii_isalnum(line[7])));
}

bool Layout::IsDirective(std::string_view line) {
  return IsFieldsDirective(line) || line.starts_with("#unset_field") ||
         line.starts_with("#empty_field");
}

void Layout::TakeDirective(std::string_view line, const Fields& fields) {
  if (IsFieldsDirective(line)) {
    const bool is_zeek = line[7] != ':';
    syntax = is_zeek ? Syntax::kZeek : Syntax::kW3c;
    separator = is_zeek ? line[7] : ' ';
    io::RowSplitter splitter(separator);
    splitter.Split(line.substr(8));
    SetNames({splitter.cells().begin(), splitter.cells().end()}, fields);
  } else if (ConsumePrefix(line, "#unset_field") && !line.empty()) {
    unset = line.substr(1);
  } else if (ConsumePrefix(line, "#empty_field") && !line.empty()) {
    empty = line.substr(1);
  }
}

void Layout::SetNames(std::vector<std::string> columns, const Fields& fields) {
  names = std::move(columns);
  used.clear();
  for (size_t i = 0; i < names.size(); ++i) {
    for (const Use use : fields.UsesOfName(names[i])) used.push_back({i, use});
    if (syntax == Syntax::kCommonLog) continue;
    for (const Use use : fields.UsesOfNumber(i + 1)) used.push_back({i, use});
  }
}

void Layout::ChooseCell(size_t index) {
  std::erase_if(used, [](auto& column) { return column.use.role < kTime; });
  used.push_back({index, {kCell}});
  std::ranges::sort(used, {}, &Column::index);
}

}  // namespace urlsieve::logs
