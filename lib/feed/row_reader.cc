#include "feed/row_reader.h"

#include <algorithm>
#include <utility>

#include "base/words.h"
#include "feed/dns_names.h"
#include "feed/entry.h"
#include "feed/file_names.h"
#include "feed/reasons.h"

namespace urlsieve::feed {
namespace {

std::string_view CellAt(RowReader::Cells cells, std::optional<size_t> index) {
  return index && *index < cells.size() ? cells[*index] : std::string_view();
}

// "C2" is no type of value, but its value can only be an entry.
bool NamesAUse(std::string_view type) {
  return IsOneOf(type, {"c2", "c&c", "cnc", "c2 server", "phishing"});
}

}  // namespace

bool CellEntries(std::string_view cell,
                 std::vector<std::string_view>& entries) {
  // A report may quote the hosts file that malware writes.
  if (SplitEntries(cell, entries)) {
    return entries.size() == 1 || !IsNullAddress(entries[0]);
  }
  const size_t note = std::min(cell.find('|'), cell.find(" ("));
  return note != cell.npos && SplitEntries(cell.substr(0, note), entries);
}

RowReader::RowReader(Schema schema, const Feed& feed)
    : schema_(std::move(schema)),
      names_(schema_.names.begin(), schema_.names.end()),
      heading_(ClassifyHeading(CellAt(names_, schema_.entries[0]))),
      lists_feeds_(feed.sample.column.empty() &&
                   std::ranges::any_of(names_, SchedulesUpdates)),
      where_(feed.where),
      standing_(schema_.names, feed),
      details_(schema_.names, feed.where) {}

Finding RowReader::ReadAllButEntry(Cells cells) {
  Finding row;
  if (!where_.empty() && !where_.Selects(names_, cells)) {
    row.skip = kNotSelected;
  } else if (TypeOfRow(cells) == RowType::kOther) {
    row.skip = kOtherType;
  } else {
    standing_.Read(cells, row);
    details_.Read(cells, row);
  }
  return row;
}

std::span<const Finding> RowReader::Read(Cells cells) {
  findings_.clear();
  Finding row = ReadAllButEntry(cells);
  row.text = CellAt(cells, schema_.entries[0]);
  if (!row.is_entry()) return {&findings_.emplace_back(row), 1};

  if (schema_.join == Schema::Join::kRange ||
      schema_.join == Schema::Join::kPrefix) {
    std::string_view second = CellAt(cells, schema_.entries[1]);
    ConsumePrefix(second, "/");
    range_ = Concat(row.text, schema_.join == Schema::Join::kRange ? "-" : "/",
                    second);
    ReadCell(second.empty() ? row.text : range_, cells, row);
  } else {
    for (const size_t column : schema_.entries) {
      const std::string_view cell = CellAt(cells, column);
      ReadCell(cell, cells, row);
      if (schema_.join == Schema::Join::kEach) continue;
      // What stands beside a URL that cannot be read would be wider than it.
      if (!findings_.empty() || cell.contains('.')) break;
    }
  }
  if (findings_.empty()) {
    row.skip = WhyNoEntry(row.text);
    findings_.push_back(row);
  }
  return findings_;
}

void RowReader::ReadCell(std::string_view cell, Cells cells,
                         const Finding& row) {
  if (cell.empty()) return;
  if (!CellEntries(cell, entries_)) {
    // A cell that is a list of its own may have a faulty line.
    if (!cell.contains('\n')) return;
    while (!cell.empty()) {
      const std::string_view line = Trim(TakeUntil(cell, '\n'));
      const size_t before = findings_.size();
      ReadCell(line, cells, row);
      if (findings_.size() == before && !line.empty()) {
        findings_.push_back({line, WhyNoEntry(line)});
      }
    }
    return;
  }
  const std::string_view type = CellAt(cells, schema_.type);
  const bool type_is_unknown = schema_.needs_known_type && !type.empty() &&
                               TypeOfRow(cells) == RowType::kUnknown &&
                               !NamesAUse(type);
  for (const std::string_view entry : entries_) {
    Finding& finding = findings_.emplace_back(row);
    finding.text = entry;
    // A column called "domain" names no file.
    if ((heading_ != Heading::kExact && IsFileName(entry)) ||
        (heading_ == Heading::kIndicator && type.empty() &&
         IsOnlyEnding(entry))) {
      finding.skip = kFileName;
    } else if (lists_feeds_ && HasScheme(entry)) {
      finding.skip = {"the address of another feed"};
    } else if (type_is_unknown && !IsDefanged(entry)) {
      finding.skip = {"a row of a type that is not known", true};
    }
  }
}

RowType RowReader::TypeOfRow(Cells cells) {
  const std::string_view cell = CellAt(cells, schema_.type);
  if (cell.empty()) return RowType::kUnknown;
  if (cell == last_type_.first) return last_type_.second;
  const auto known = known_types_.find(ToAbsl(cell));
  if (known != known_types_.end()) return (last_type_ = *known).second;
  const RowType type = ClassifyType(cell);
  if (known_types_.size() < 1000 && cell.size() < 100) {
    known_types_.emplace(cell, type);
  }
  return type;
}

}  // namespace urlsieve::feed
