// Markdown: its lists, code blocks and tables.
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

bool IsFence(std::string_view line) {
  return (line.starts_with("```") || line.starts_with("~~~")) &&
         line.find('`', line.find_first_not_of('`')) == line.npos;
}

// The row of dashes under a table's header.
bool IsRule(std::string_view line) {
  static constexpr ByteSet kBytes("|-: \t");
  return kBytes.Span(line) == line.size() && line.contains('|') &&
         line.contains('-');
}

bool Recognizes(const Sample& sample) {
  if (std::ranges::any_of(sample.lines, IsFence) ||
      std::ranges::any_of(sample.lines, IsRule)) {
    return true;
  }
  // In a list, "## Name" is only a comment.
  const bool has_heading = sample.text.starts_with("# ") ||
                           sample.text.find("## ") != sample.text.npos;
  return has_heading && !sample.Mostly(StartsWithEntry) &&
         std::ranges::any_of(sample.lines, [](std::string_view line) {
           return ConsumeBullet(line) || line.contains("](");
         });
}

class Markdown {
 public:
  explicit Markdown(Feed& feed)
      : feed_(feed), document_(feed, Document::Genre::kProse) {}

  void ReadLine(std::string_view line) {
    const uint64_t number = feed_.sink.line_number();
    if (!header_.empty() && IsRule(line)) return StartTable();
    if (!header_.empty()) ReadHeaderAsText();
    if (!line.contains('|')) table_.reset();
    const size_t level = line.find_first_not_of('#');
    if (IsFence(line)) {
      in_code_ = !in_code_;
    } else if (in_code_) {
      if (!IsComment(line)) document_.ReadLine(line, Document::Style::kCode);
    } else if (in_comment_ || line.starts_with("<!--")) {
      in_comment_ = !line.contains("-->");
    } else if (level > 0) {
      table_.reset();
      DropMarkup(line.substr(std::min(level, line.size())), scratch_);
      document_.ReadHeading(scratch_, level);
    } else if (line.contains("~~")) {
      feed_.sink.Skip({"struck out"});
    } else if (table_ && (number == last_row_ + 1 || IsRowOfTable(line))) {
      Split(line);
      table_->ReadRow(cells_);
      last_row_ = number;
    } else if (line.contains('|')) {
      header_ = line;
      header_line_ = number;
    } else {
      ReadMarkedUpLine(line, document_, scratch_);
    }
  }

  absl::Status Finish() {
    if (!header_.empty()) ReadHeaderAsText();
    if (in_code_ && feed_.text.ends_mid_line()) {
      return CutShort(feed_.sink.line_number());
    }
    return document_.Finish();
  }

 private:
  // After a blank line, a row with no entry may be the next table's header.
  static bool IsRowOfTable(std::string_view line) {
    return IsDefanged(line) || WhyNoEntry(line).not_understood;
  }

  void Split(std::string_view row) {
    ConsumePrefix(row, "|");
    ConsumeSuffix(row, "|");
    cells_.clear();
    AppendCells(row, cells_);
  }

  void StartTable() {
    Split(header_);
    table_.emplace(cells_, document_, feed_);
    // A table that needs no header has its first row there.
    if (std::ranges::any_of(cells_, IsEntry)) {
      table_.emplace(std::vector<std::string>(cells_.size()), document_, feed_);
      table_->ReadRow(cells_);
    }
    header_.clear();
    last_row_ = feed_.sink.line_number();
  }

  // No rule has followed it, so it was a line like any other.
  void ReadHeaderAsText() {
    Sink& sink = feed_.sink;
    const uint64_t number = sink.line_number();
    const std::string_view line = sink.line();
    sink.At(header_line_, header_);
    ReadMarkedUpLine(header_, document_, scratch_);
    sink.At(number, line);
    header_.clear();
  }

  Feed& feed_;
  Document document_;
  std::optional<DocumentTable> table_;
  std::string header_;  // A line with a bar, until the next line tells.
  uint64_t header_line_ = 0;
  uint64_t last_row_ = 0;
  bool in_code_ = false;
  bool in_comment_ = false;
  std::vector<std::string> cells_;
  std::string scratch_;
};

absl::Status Read(Feed& feed) {
  Markdown markdown(feed);
  URLSIEVE_TRY(ReadLines(
      feed,
      [&](std::string_view line) {
        markdown.ReadLine(line);
        return true;
      },
      Comments::kKeep));
  return markdown.Finish();
}

}  // namespace

const Format kMarkdown = {"markdown", Format::Shape::kRecords, Recognizes,
                          Read};

}  // namespace urlsieve::feed
