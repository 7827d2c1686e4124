// AsciiDoc: its lists, listing blocks and tables.
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "feed/document_table.h"
#include "feed/entry.h"
#include "feed/lines.h"
#include "feed/markup.h"

namespace urlsieve::feed {
namespace {

// From 1, or zero for a line that is no heading.
size_t HeadingLevel(std::string_view line) {
  const size_t level = line.find_first_not_of('=');
  return level <= 6 && line[level] == ' ' && !line.ends_with('=') ? level : 0;
}

bool IsTableEdge(std::string_view line) { return line.starts_with("|==="); }

bool IsFence(std::string_view line) {
  return line.size() >= 4 && (line[0] == '-' || line[0] == '.') &&
         line.find_first_not_of(line[0]) == line.npos;
}

bool Recognizes(const Sample& sample) {
  return std::ranges::any_of(sample.lines, IsTableEdge) ||
         (!sample.lines.empty() && HeadingLevel(sample.lines[0]) > 0) ||
         (std::ranges::count_if(sample.lines, HeadingLevel) > 1 &&
          !sample.Mostly(StartsWithEntry));
}

class AsciiDoc {
 public:
  explicit AsciiDoc(Feed& feed)
      : feed_(feed), document_(feed, Document::Genre::kProse) {}

  void ReadLine(std::string_view line) {
    if (IsTableEdge(line)) {
      FinishRow();
      table_.reset();
      in_table_ = !in_table_;
      if (!in_table_) width_ = 0;
    } else if (in_table_) {
      ReadCells(line);
    } else if (IsFence(line) && (!in_code_ || line == fence_)) {
      in_code_ = !in_code_;
      fence_ = line;
    } else if (in_code_) {
      document_.ReadLine(line, Document::Style::kCode);
    } else if (const size_t level = HeadingLevel(line); level > 0) {
      document_.ReadHeading(Trim(line.substr(level)), level);
    } else if (line.starts_with('[') && line.ends_with(']') && !IsEntry(line)) {
      ReadAttributes(line);
    } else if (line.starts_with('.') && line.size() > 1 && line[1] != ' ') {
      document_.ReadLine(Concat(line.substr(1), ":"), Document::Style::kBare);
    } else {
      ReadMarkedUpLine(line, document_, scratch_);
    }
  }

  absl::Status Finish() {
    if (in_table_ || (in_code_ && feed_.text.ends_mid_line())) {
      return CutShort(feed_.sink.line_number());
    }
    return document_.Finish();
  }

 private:
  // [cols="1,2,1"] or [cols="3*"].
  void ReadAttributes(std::string_view line) {
    const size_t at = line.find("cols=\"");
    if (at == line.npos) return;
    line.remove_prefix(at + 6);
    width_ = 0;
    for (std::string_view list = TakeUntil(line, '"'); !list.empty();) {
      const std::string_view column = Trim(TakeUntil(list, ','));
      const bool repeats = column.size() > 1 && column[1] == '*' &&
                           column[0] >= '1' && column[0] <= '9';
      width_ += repeats ? column[0] - '0' : 1;
    }
  }

  // A row's cells may each have a line, and a cell may run over several.
  void ReadCells(std::string_view line) {
    const size_t bar = line.find('|');
    // Before a bar that starts a cell there is at most a style, as in "a|".
    const bool starts_cell = bar <= 3;
    if (starts_cell && cells_.size() >= width_) FinishRow();
    if (!starts_cell && !cells_.empty() &&
        cells_.back().size() < kMaxUrlBytes) {
      std::string_view more = line.substr(0, bar);
      ConsumeBullet(more);
      DropMarkup(more, scratch_);
      cells_.back().append(cells_.back().empty() ? "" : " ").append(scratch_);
    }
    if (bar == line.npos) return;
    if (cells_.empty()) {
      row_line_ = feed_.sink.line_number();
      row_ = line;
    }
    AppendCells(line.substr(bar + 1), cells_);
    if (width_ == 0) width_ = cells_.size();
  }

  void FinishRow() {
    if (cells_.empty()) return;
    const bool is_header = !table_ && std::ranges::none_of(cells_, IsEntry);
    if (!table_) {
      table_.emplace(is_header ? cells_ : std::vector<std::string>(width_),
                     document_, feed_);
    }
    Sink& sink = feed_.sink;
    const uint64_t number = sink.line_number();
    const std::string_view line = sink.line();
    sink.At(row_line_, row_);
    for (size_t i = 0; !is_header && i < cells_.size(); i += width_) {
      table_->ReadRow(
          std::span(cells_).subspan(i, std::min(width_, cells_.size() - i)));
    }
    sink.At(number, line);
    cells_.clear();
  }

  Feed& feed_;
  Document document_;
  bool in_code_ = false;
  std::string fence_;
  bool in_table_ = false;
  std::optional<DocumentTable> table_;
  size_t width_ = 0;
  std::vector<std::string> cells_;
  std::string row_;  // Its first line.
  uint64_t row_line_ = 0;
  std::string scratch_;
};

absl::Status Read(Feed& feed) {
  AsciiDoc asciidoc(feed);
  URLSIEVE_TRY(ReadLines(feed, [&](std::string_view line) {
    asciidoc.ReadLine(line);
    return true;
  }));
  return asciidoc.Finish();
}

}  // namespace

const Format kAsciiDoc = {"asciidoc", Format::Shape::kRecords, Recognizes,
                          Read};

}  // namespace urlsieve::feed
