#include "io/csv.h"

#include "absl/strings/str_replace.h"
#include "base/strings.h"
#include "base/words.h"

namespace urlsieve::io {
namespace {

constexpr size_t kMaxCells = 1024;
constexpr size_t kMaxContinuationBytes = size_t{64} << 10;
constexpr size_t kNone = std::string_view::npos;

// The first quote from `from` on that is not one of a pair.
size_t FindClosingQuote(std::string_view text, size_t from) {
  size_t quote = text.find('"', from);
  while (quote != kNone && text.substr(quote + 1).starts_with('"')) {
    quote = text.find('"', quote + 2);
  }
  return quote;
}

size_t CountLines(std::string_view text) {
  size_t count = 1;
  char last = '\0';
  for (const char c : text) {
    count += c == '\r' || (c == '\n' && last != '\r') ? 1 : 0;
    last = c;
  }
  return count;
}

size_t SkipSpaces(std::string_view text, size_t from) {
  while (from < text.size() && text[from] == ' ') ++from;
  return from;
}

}  // namespace

void RowSplitter::Split(std::string_view line) {
  row_ = line;
  cells_.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  open_cell_ = 0;
  quoted_ = false;
  if (separator_ == ' ') {
    for (auto word = TakeWord(line); !word.empty() && cells_.size() < kMaxCells;
         word = TakeWord(line)) {
      cells_.push_back(word);
    }
    return;
  }
  for (size_t at = 0; at <= line.size() && cells_.size() < kMaxCells;) {
    at = SkipSpaces(line, at);
    if (at < line.size() && line[at] == '"') {
      quoted_ = true;
      const size_t size = TakeQuoted(line.substr(at));
      at += std::max<size_t>(size, 1);
      if (size > 0) continue;
    }
    const size_t end = std::min(line.find(separator_, at), line.size());
    cells_.push_back(Trim(line.substr(at, end - at)));
    at = end + 1;
  }
}

size_t RowSplitter::TakeQuoted(std::string_view text) {
  size_t quote = text.find('"', 1);
  if (quote != kNone &&
      (quote + 1 == text.size() || text[quote + 1] == separator_)) {
    cells_.push_back(Trim(text.substr(1, quote - 1)));
    return quote + 2;
  }
  quote = FindClosingQuote(text, 1);
  if (quote == kNone) {
    if (open_cell_ == 0) open_cell_ = cells_.size() + 1;
    return 0;
  }
  // Some publishers leave a quote inside a cell as it is, or write \".
  size_t end = 0;
  for (; quote != kNone; quote = text.find('"', quote + 1)) {
    end = SkipSpaces(text, quote + 1);
    if (end == text.size() || text[end] == separator_) break;
    if (text[quote - 1] == separator_) return 0;  // It opens the next cell.
  }
  if (quote == kNone) return 0;
  std::string_view cell = text.substr(1, quote - 1);
  if (cell.contains('"')) {
    cell = unescaped_.emplace_back(
        absl::StrReplaceAll(ToAbsl(cell), {{R"("")", "\""}, {R"(\")", "\""}}));
  }
  cells_.push_back(Trim(cell));
  return end + 1;
}

size_t RowSplitter::Continuation(std::string_view ahead,
                                 std::optional<size_t> width) const {
  size_t at = 0;
  bool quoted = true;
  for (size_t cell = open_cell_; cell <= width.value_or(kMaxCells); ++cell) {
    if (quoted) {
      at = FindClosingQuote(ahead, at);
      if (at == kNone) return 0;
      at = SkipSpaces(ahead, at + 1);
    } else {
      const char ends[] = {separator_, '\r', '\n', '\0'};
      at = std::min(ahead.find_first_of(ends, at), ahead.size());
    }
    if (at == ahead.size() || ahead[at] == '\r' || ahead[at] == '\n') {
      return cell == width.value_or(cell) && at < kMaxContinuationBytes ? at
                                                                        : 0;
    }
    if (ahead[at] != separator_) return 0;
    at = SkipSpaces(ahead, at + 1);
    quoted = at < ahead.size() && ahead[at] == '"';
    at += quoted ? 1 : 0;
  }
  return 0;
}

void RowSplitter::Split(std::string_view line, LineReader& lines,
                        std::optional<size_t> width) {
  Split(line);
  if (open_cell_ == 0) return;
  joined_ = line;
  const std::string_view ahead = lines.Ahead(kMaxContinuationBytes);
  const std::string_view rest = ahead.substr(0, Continuation(ahead, width));
  if (!rest.empty()) {
    absl::StrAppend(&joined_, "\n", ToAbsl(rest));
    for (size_t count = CountLines(rest); count > 0; --count) lines.Next(line);
  }
  Split(joined_);
}

void RowSplitter::JoinFrom(size_t index) {
  while (cells_.size() > index + 1 && cells_.back().empty()) cells_.pop_back();
  if (quoted_ || cells_.size() <= index + 1) return;
  const char* const end = cells_.back().data() + cells_.back().size();
  cells_[index] = {cells_[index].data(), end};
  cells_.resize(index + 1);
}

}  // namespace urlsieve::io
