#include "feed/reader.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "base/words.h"
#include "feed/json.h"
#include "feed/recognize.h"
#include "feed/table.h"
#include "io/line_reader.h"

namespace urlsieve {

std::vector<std::string> FeedFormats() {
  std::vector<std::string> names;
  for (const auto& format : feed::LineFormats()) {
    names.emplace_back(format->name());
  }
  for (const auto name : {feed::kTable, feed::kJson, feed::kJsonLines}) {
    names.emplace_back(name);
  }
  return names;
}

namespace feed {
namespace {

// Lists get pasted together, so a line that the feed's own format cannot read
// is offered to the others.
void ReadLines(io::Buffer& text, std::string_view format, Sink& sink) {
  const auto formats = LineFormats();
  LineFormat& own = **std::ranges::find(formats, format, &LineFormat::name);
  io::LineReader lines(text);
  for (std::string_view raw; !sink.failed() && lines.Next(raw);) {
    const std::string_view line = Trim(raw);
    if (line.empty() || IsComment(line)) continue;
    sink.At(lines.number(), line);
    const auto reads = [&](const std::unique_ptr<LineFormat>& other) {
      return other.get() != &own && other->Read(line, sink);
    };
    if (raw.size() > kMaxUrlBytes) {
      sink.Skip(kLineTooLong);
    } else if (!own.Read(line, sink) && !own.ReadInContext(line, sink) &&
               std::ranges::none_of(formats, reads)) {
      sink.Skip(kNotAnEntry);
    }
  }
}

void ReadTable(io::Buffer& text, TableLayout& layout, bool allow, Sink& sink) {
  const std::unique_ptr<LineFormat> prose = NewReport();
  RecordDetails details;
  for (TableReader table(text, layout); !sink.failed() && table.Next();) {
    sink.At(table.line_number(), table.row());
    if (table.row().size() > kMaxUrlBytes) {
      sink.Skip(kLineTooLong);
      continue;
    }
    const auto [entry, reason] = layout.schema.Read(table.cells(), allow);
    if (!entry.empty() && !table.is_title()) {
      layout.schema.details().Read(table.cells(), details);
      sink.Add(entry, {.details = details.get()});
      details.Warn(sink);
      continue;
    }
    // The table may be one part of a report.
    const bool is_row = table.cells().size() == layout.width;
    if (is_row || !prose->Read(table.row(), sink)) {
      sink.Skip(table.is_title() ? "above the header" : reason);
    }
  }
}

}  // namespace

absl::StatusOr<FeedLayout> ReadFeed(io::Buffer& text, FeedOptions options,
                                    Sink& sink) {
  if (!options.format.empty() &&
      std::ranges::count(FeedFormats(), options.format) == 0) {
    return absl::InvalidArgumentError(
        Concat("no format is called ", options.format, "; there are ",
               absl::StrJoin(FeedFormats(), ", ")));
  }
  URLSIEVE_ASSIGN(const std::string sample, Sample(text));
  if (IsWebPage(sample)) {
    return absl::InvalidArgumentError(
        "is a web page (HTML or XML), not a feed");
  }
  if (options.column_is_fallback &&
      Recognize(sample, options.format, "").ok()) {
    options.column.clear();
  }
  URLSIEVE_ASSIGN(Recognized found,
                  Recognize(sample, options.format, options.column));
  if (found.table) {
    ReadTable(text, *found.table, options.overrides(), sink);
  } else if (found.format == kJson) {
    URLSIEVE_TRY(ReadJson(text, options, sink));
  } else if (found.format == kJsonLines) {
    URLSIEVE_TRY(ReadJsonLines(text, options, sink));
  } else {
    ReadLines(text, found.format, sink);
  }
  URLSIEVE_TRY(text.status());
  return FeedLayout{found.format, found.table ? found.table->column : ""};
}

}  // namespace feed
}  // namespace urlsieve
