#include "logs/parser.h"

#include <algorithm>
#include <vector>

#include "base/words.h"
#include "feed/entry.h"
#include "io/csv.h"
#include "logs/json_record.h"
#include "logs/request.h"
#include "logs/syntax.h"
#include "urlsieve/url.h"

namespace urlsieve::logs {
namespace {

using Kind = Record::Kind;
using Syntax = Layout::Syntax;

constexpr size_t kMaxUrlsOfRecord = 256;

bool MakesUrl(const Layout::Column& column) {
  return column.use.role <= kQueryString;
}

}  // namespace

class Parser::State {
 public:
  explicit State(const Fields& fields) : fields_(fields), json_(fields) {}

  std::span<const Record> Parse(const Chunk& chunk) {
    records_.clear();
    store_.Clear();
    if (chunk.lines.empty()) return {};
    layout_ = chunk.layout.get();
    splitter_ = io::RowSplitter(layout_->separator);
    wanted_ = layout_->used.empty() ? 0 : layout_->used.back().index + 1;
    for (const Chunk::Line& line : chunk.lines) {
      const bool may_be_cut = chunk.may_be_cut && &line == &chunk.lines.back();
      const auto add = [&](Kind kind, std::string_view url = {}) {
        records_.push_back({kind, line.number, line.text, url});
      };
      if (line.text.size() > kMaxUrlBytes) {
        add(Kind::kTooLong);
      } else if (layout_->syntax == Syntax::kList) {
        add(Kind::kUrl, line.text);
      } else if (!ReadValues(line.text, wanted_)) {
        const bool is_json = layout_->syntax == Syntax::kJson;
        add(may_be_cut ? Kind::kCut
            : is_json  ? Kind::kBrokenJson
                       : Kind::kMisfit);
      } else if (may_be_cut && EndsInUrl(line.text)) {
        add(Kind::kCut);
      } else {
        const Request request =
            FindRequest(fields_, values_, IsEscaped(), store_);
        add(request.kind, request.url);
        if (!request.other_url.empty()) add(Kind::kUrl, request.other_url);
        if (!values_.repeats().empty()) AddRepeats();
      }
    }
    return records_;
  }

  Context Describe(const Record& record, bool with_fields) {
    Context context;
    if (layout_->syntax == Syntax::kList || record.kind == Kind::kTooLong ||
        !ReadValues(record.text, with_fields ? SIZE_MAX : wanted_)) {
      return context;
    }
    context.time = FindTime(values_);
    context.client = FindClient(values_);
    if (!with_fields) return context;
    if (layout_->syntax == Syntax::kJson) {
      json_.ListFields(record.text, context);
      return context;
    }
    const std::vector<std::string>& names = layout_->names;
    for (size_t i = 0; i < std::min(names.size(), cells_.size()); ++i) {
      if (cells_[i].empty() || cells_[i] == "-") continue;
      context.fields.emplace_back(names[i].empty() ? Concat(i + 1) : names[i],
                                  cells_[i]);
    }
    return context;
  }

 private:
  bool IsEscaped() const {
    return layout_->syntax == Syntax::kZeek ||
           layout_->syntax == Syntax::kCommonLog;
  }

  // False if the record does not fit.
  bool ReadValues(std::string_view text, size_t wanted) {
    values_.Clear();
    if (layout_->syntax == Syntax::kJson) {
      return json_.Read(text, values_, store_);
    }
    if (!Split(text, wanted)) return false;
    for (const auto& [index, use] : layout_->used) {
      if (index < cells_.size()) values_.Add(use, cells_[index]);
    }
    return true;
  }

  bool Split(std::string_view text, size_t wanted) {
    switch (layout_->syntax) {
      case Syntax::kZeek:
        return SplitZeek(text, *layout_, wanted, cells_);
      case Syntax::kW3c:
        return SplitW3c(text, layout_->names.size(), cells_);
      case Syntax::kSquid:
        return SplitSquid(text, wanted, cells_);
      case Syntax::kCommonLog:
        if (!SplitCommonLog(text, wanted, cells_)) return false;
        if (wanted_ > kCommonLogNames.size()) AppendWords(text, cells_);
        return true;
      case Syntax::kWords:
        cells_.clear();
        AppendWords(text, cells_);
        return cells_.size() >= wanted_;
      default:
        return SplitRow(text);
    }
  }

  bool SplitRow(std::string_view text) {
    const size_t width = layout_->names.size();
    splitter_.Split(text);
    if (splitter_.cells().size() > width && HasUnquotedUrlLast()) {
      splitter_.JoinFrom(width - 1);
    }
    std::span<const std::string_view> cells = splitter_.cells();
    while (cells.size() > width && cells.back().empty()) {
      cells = cells.first(cells.size() - 1);
    }
    cells_.assign(cells.begin(), cells.end());
    // The splitter's own copies would not outlast the row.
    if (splitter_.has_own_copies()) {
      for (std::string_view& cell : cells_) cell = store_.Keep(cell);
    }
    if (cells.size() == width) return true;
    // With no header, remarks may follow the URL, after what no URL holds.
    const bool is_blank = kBlanks.Has(layout_->separator);
    return layout_->header_line == 0 && is_blank && cells.size() >= wanted_ &&
           (wanted_ == 1 || layout_->separator == ' ');
  }

  // Whether the cells beyond the last column are the rest of a URL.
  bool HasUnquotedUrlLast() const {
    const size_t last = layout_->names.size() - 1;
    const auto cells = splitter_.cells();
    return !kBlanks.Has(layout_->separator) && wanted_ == last + 1 &&
           MakesUrl(layout_->used.back()) && cells[last].contains('/') &&
           feed::IsEntry(cells[last]) &&
           std::ranges::none_of(cells.subspan(last + 1), feed::HasScheme);
  }

  // Then a cut may have left the start of another URL.
  bool EndsInUrl(std::string_view text) const {
    return layout_->syntax != Syntax::kJson &&
           std::ranges::any_of(
               layout_->used, [&](const Layout::Column& column) {
                 if (!MakesUrl(column) || column.index >= cells_.size())
                   return false;
                 const std::string_view cell = cells_[column.index];
                 return cell.data() + cell.size() == text.data() + text.size();
               });
  }

  // Adds a record for each further value of a field, as of an array.
  void AddRepeats() {
    const size_t first = records_.size() - 1;
    size_t bytes = 0;
    for (const auto& [use, text] : values_.repeats()) {
      if (use.rank != values_.rank(use.role)) continue;
      const std::string_view usual = values_[use.role];
      values_.Set(use, text);
      const Request request =
          FindRequest(fields_, values_, IsEscaped(), store_);
      values_.Set(use, usual);
      Record record = records_[first];
      record.kind = request.kind;
      record.url = request.url;
      bytes += request.url.size();
      if (bytes > kMaxUrlBytes || records_.size() - first == kMaxUrlsOfRecord) {
        records_.push_back({Kind::kTooManyUrls, record.line, record.text, {}});
        return;
      }
      const auto earlier = std::span(records_).subspan(first);
      if (std::ranges::find(earlier, record.url, &Record::url) ==
          earlier.end()) {
        records_.push_back(record);
      }
    }
  }

  const Fields& fields_;
  const Layout* layout_ = nullptr;
  size_t wanted_ = 0;  // How many cells there are up to the last that is used.
  JsonRecordReader json_;
  io::RowSplitter splitter_{','};
  Cells cells_;
  Values values_;
  io::TextStore store_;
  std::vector<Record> records_;
};

Parser::Parser(const Fields& fields)
    : state_(std::make_unique<State>(fields)) {}
Parser::~Parser() = default;

std::span<const Record> Parser::Parse(const Chunk& chunk) {
  return state_->Parse(chunk);
}

Context Parser::Describe(const Record& record, bool with_fields) {
  return state_->Describe(record, with_fields);
}

}  // namespace urlsieve::logs
