#include "urlsieve/input.h"

#include <optional>
#include <utility>
#include <vector>

#include "base/no_throw.h"
#include "base/status.h"
#include "base/words.h"
#include "feed/formats/csv.h"
#include "feed/reader.h"
#include "feed/table.h"
#include "io/line_reader.h"
#include "io/regex.h"
#include "io/unpacker.h"

namespace urlsieve {
namespace {

using feed::TableLayout;
using Mode = InputOptions::Mode;

constexpr size_t kBatchRows = 1024;
constexpr size_t kBatchBytes = size_t{128} << 10;

// Squid's native and httpd-like formats all have the URL as their seventh word.
std::optional<TableLayout> FitAccessLog(std::string_view sample) {
  if (!sample.contains(' ')) return std::nullopt;
  static const io::Regex kLog(
      R"((^|\n)(\d+\.\d+ +-?\d+ \S+ \w+/\d+ \d+ |\S+ \S+ \S+ \[\S+ \S+\] "))"
      R"([\w-]+ \S+ )");
  if (!kLog.Matches(sample)) return std::nullopt;
  constexpr size_t kWidth = 7;
  return TableLayout{' ', 0, {std::vector<std::string>(kWidth), {kWidth - 1}}};
}

absl::StatusOr<std::optional<TableLayout>> FindTable(
    io::Buffer& text, const std::string& column) {
  URLSIEVE_ASSIGN(feed::Sample sample, feed::Sample::Of(text));
  sample.column = column;
  if (column.empty()) {
    if (auto log = FitAccessLog(sample.text)) return log;
  }
  if (&feed::Recognize(sample) == &feed::kCsv) {
    URLSIEVE_ASSIGN(TableLayout layout, feed::CsvLayout(sample));
    return layout;
  }
  // A lone column's header is not a row to answer.
  if (auto fit = feed::FitTable(sample, io::kNoSeparator)) {
    if (fit->certain && fit->layout.ok()) return *std::move(fit->layout);
  }
  if (column.empty() || column == "1" || sample.text.empty())
    return std::nullopt;
  return absl::InvalidArgumentError(Concat("has no column ", column));
}

}  // namespace

class Input::State {
 public:
  State(std::string name, std::unique_ptr<io::Source> file,
        InputOptions options)
      : name_(std::move(name)), options_(std::move(options)) {
    if (options_.mode == Mode::kBytes) {
      raw_.emplace(std::move(file));
      text_ = &*raw_;
      lines_.emplace(*text_, /*lone_cr_ends_line=*/false);
    } else {
      unpacker_.emplace(std::move(file), io::Unpacker::Limits::kNone);
    }
  }

  absl::StatusOr<std::span<const std::string_view>> Next() {
    rows_.clear();
    while (rows_.empty() && status_.ok()) {
      if (table_) TakeCells();
      if (lines_) TakeLines();
      if (!rows_.empty()) break;
      if (text_ != nullptr) status_ = text_->status();
      if (!unpacker_ || !status_.ok()) break;
      status_ = OpenNextText();
      if (text_ == nullptr) break;
    }
    URLSIEVE_TRY(About(name_, status_));
    return rows_;
  }

 private:
  absl::Status OpenNextText() {
    lines_.reset();
    table_.reset();
    text_ = nullptr;
    URLSIEVE_ASSIGN(text_, unpacker_->Next());
    if (text_ == nullptr) return absl::OkStatus();
    std::optional<TableLayout> layout;
    if (options_.mode == Mode::kUrls) {
      URLSIEVE_ASSIGN(layout, FindTable(*text_, options_.column));
    }
    if (layout) {
      table_.emplace(*text_, *layout);
      column_ = layout->schema.entries[0];
    } else {
      lines_.emplace(*text_);
    }
    return absl::OkStatus();
  }

  bool IsBlank(std::string_view line) const {
    if (options_.mode == Mode::kBytes) return line.empty();
    return kBlanks.Span(line) == line.size() && line.size() <= kMaxUrlBytes;
  }

  // Reads only while it has no row, since reading moves the rows and may wait.
  void TakeLines() {
    std::string_view line;
    while (rows_.empty() && lines_->Next(line)) {
      if (!IsBlank(line)) rows_.push_back(line);
    }
    while (rows_.size() < kBatchRows && lines_->NextAtHand(line)) {
      if (!IsBlank(line)) rows_.push_back(line);
    }
  }

  void TakeCells() {
    cells_.clear();
    sizes_.clear();
    while (sizes_.size() < kBatchRows && cells_.size() < kBatchBytes &&
           table_->Next()) {
      if (table_->is_title()) continue;
      // A row with no such cell, or cut short, is answered as the junk it is.
      std::string_view cell = table_->row().substr(0, kMaxUrlBytes + 1);
      if (cell.size() <= kMaxUrlBytes && column_ < table_->cells().size()) {
        cell = table_->cells()[column_];
      }
      cells_ += cell;
      sizes_.push_back(cell.size());
    }
    const char* next = cells_.data();
    for (const size_t size : sizes_) {
      rows_.emplace_back(std::exchange(next, next + size), size);
    }
  }

  std::string name_;
  InputOptions options_;
  absl::Status status_;

  std::optional<io::Buffer> raw_;
  std::optional<io::Unpacker> unpacker_;
  io::Buffer* text_ = nullptr;  // From one of those two.

  std::optional<io::LineReader> lines_;
  std::optional<feed::TableReader> table_;
  size_t column_ = 0;
  std::string cells_;
  std::vector<size_t> sizes_;
  std::vector<std::string_view> rows_;
};

absl::StatusOr<Input> Input::Open(const std::string& path,
                                  const InputOptions& options) {
  return NoThrow([&]() -> absl::StatusOr<Input> {
    std::string name = io::SourceName(path);
    absl::StatusOr<std::unique_ptr<io::Source>> file = io::OpenSource(path);
    URLSIEVE_TRY(About(name, file.status()));
    return Input(
        std::make_unique<State>(std::move(name), *std::move(file), options));
  });
}

Input::Input(std::unique_ptr<State> state) : state_(std::move(state)) {}
Input::Input(Input&&) noexcept = default;
Input& Input::operator=(Input&&) noexcept = default;
Input::~Input() = default;

absl::StatusOr<std::span<const std::string_view>> Input::Next() {
  return NoThrow([this] { return state_->Next(); });
}

}  // namespace urlsieve
