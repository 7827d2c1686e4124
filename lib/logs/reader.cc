#include "logs/reader.h"

#include <algorithm>
#include <utility>

#include "base/no_throw.h"
#include "base/status.h"
#include "base/words.h"
#include "io/csv.h"
#include "logs/rows.h"

namespace urlsieve::logs {
namespace {

using Syntax = Layout::Syntax;

constexpr size_t kChunkLines = 2048;
constexpr size_t kChunkBytes = size_t{256} << 10;

void Add(uint64_t number, std::string_view text, Chunk& chunk) {
  chunk.lines.push_back({number, chunk.store.Keep(text)});
}

// Whether a quote may be open at the end of a table's line.
bool MayGoOn(std::string_view line) {
  return line.ends_with('"') ? std::ranges::count(line, '"') % 2 != 0
                             : line.contains('"');
}

}  // namespace

Reader::Reader(std::unique_ptr<io::Source> file, const Fields& fields,
               IfUnsure if_unsure)
    : fields_(fields),
      if_unsure_(if_unsure),
      unpacker_(std::in_place, std::move(file), io::Unpacker::Limits::kNone) {}

Reader::Reader(std::string path, const Fields& fields, IfUnsure if_unsure)
    : fields_(fields), if_unsure_(if_unsure), path_(std::move(path)) {}

Reader::~Reader() = default;

bool Reader::Next(Chunk& chunk) noexcept {
  chunk.Clear();
  chunk.status = NoThrow([&] {
    if (text_ == nullptr && !is_done_) URLSIEVE_TRY(OpenNextLog());
    return is_done_ ? absl::OkStatus() : ReadLog(chunk);
  });
  chunk.ends_log |= !chunk.status.ok();
  if (chunk.ends_log) text_ = nullptr;
  return chunk.ends_log || !is_done_;
}

absl::Status Reader::OpenNextLog() {
  is_done_ = true;  // If it fails.
  layout_.reset();
  lines_.reset();
  if (!unpacker_) {
    URLSIEVE_ASSIGN(auto file, io::OpenSource(path_));
    unpacker_.emplace(std::move(file), io::Unpacker::Limits::kNone);
  }
  URLSIEVE_ASSIGN(text_, unpacker_->Next());
  is_done_ = text_ == nullptr;
  if (!is_done_) lines_.emplace(*text_);
  return absl::OkStatus();
}

absl::Status Reader::ReadLog(Chunk& chunk) {
  chunk.member = unpacker_->member();
  if (!layout_) URLSIEVE_TRY(FindLayout());
  chunk.layout = layout_ ? layout_ : std::make_shared<Layout>();
  const Syntax syntax = chunk.layout->syntax;
  const uint64_t limit = text_->offset() + kChunkBytes;
  std::string_view line;
  while (
      chunk.lines.size() < kChunkLines &&
      (chunk.lines.empty() ? lines_->Next(line) : lines_->NextAtHand(line))) {
    if (line.size() > kMaxUrlBytes) {
      Add(lines_->number(), line, chunk);
      return absl::OkStatus();
    }
    if (kBlanks.Span(line) == line.size()) continue;
    if (syntax == Syntax::kList) {
      Add(lines_->number(), line, chunk);
    } else if (!(syntax == Syntax::kTable ? TakeRow(line, chunk)
                                          : TakeLogLine(line, chunk))) {
      return absl::OkStatus();
    }
    if (text_->offset() > limit) return absl::OkStatus();
  }
  if (!chunk.lines.empty()) return absl::OkStatus();
  chunk.ends_log = true;
  is_done_ = !text_->status().ok();
  return text_->status();
}

// Leaves it unknown while the next line is too long to tell anything.
absl::Status Reader::FindLayout() {
  static constexpr ByteSet kLineEnds("\r\n");
  lines_->Ahead(1);
  for (size_t size = 0; (size += kLineEnds.Find(text_->data().substr(size))) ==
                        text_->data().size();) {
    if (size > kMaxUrlBytes) return absl::OkStatus();
    if (!text_->Fill()) break;
  }
  absl::StatusOr<Layout> layout = Recognize(*text_, fields_, if_unsure_);
  is_done_ = !text_->status().ok();
  URLSIEVE_TRY(layout.status());
  if (layout->header_line != 0) layout->header_line += lines_->number();
  // A stray CR in a record must not make two lines of it.
  if (layout->syntax != Syntax::kList && layout->syntax != Syntax::kTable &&
      text_->data().contains('\n')) {
    lines_->set_lone_cr_ends_line(false);
  }
  layout_ = std::make_shared<Layout>(*std::move(layout));
  return absl::OkStatus();
}

bool Reader::TakeLogLine(std::string_view line, Chunk& chunk) {
  ConsumePrefix(line, "\uFEFF");  // Of a file that was joined to this one.
  if (!line.starts_with('#')) {
    Add(lines_->number(), line, chunk);
    chunk.may_be_cut = lines_->lacks_line_end();
    return true;
  }
  if (!Layout::IsDirective(line)) return true;
  Layout layout = *layout_;
  layout.TakeDirective(line, fields_);
  ChangeLayout(std::move(layout), chunk);
  return false;
}

bool Reader::TakeRow(std::string_view line, Chunk& chunk) {
  const uint64_t number = lines_->number();
  if (number == layout_->header_line) return true;
  if (number < layout_->header_line || !IsPlainRow(line) || MayGoOn(line)) {
    io::RowSplitter splitter(layout_->separator);
    if (number < layout_->header_line || line.starts_with('#')) {
      splitter.Split(line);
    } else {
      splitter.Split(line, *lines_, layout_->names.size());
    }
    if (IsRemark(splitter, number, *layout_)) return true;
    if (auto layout = AsHeader(splitter.cells(), *layout_, fields_)) {
      ChangeLayout(*std::move(layout), chunk);
      return false;
    }
    Add(number, splitter.row(), chunk);
    chunk.may_be_cut = lines_->lacks_line_end() && splitter.has_open_quote();
    return true;
  }
  Add(number, line, chunk);
  return true;
}

void Reader::ChangeLayout(Layout layout, Chunk& chunk) {
  if (!layout_->names.empty() && layout.names != layout_->names) {
    chunk.new_header_line = lines_->number();
  }
  layout_ = std::make_shared<Layout>(std::move(layout));
}

}  // namespace urlsieve::logs
