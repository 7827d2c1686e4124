#include "feed/recognize.h"

#include <algorithm>
#include <tuple>

#include "base/status.h"
#include "base/words.h"
#include "feed/json.h"
#include "io/line_reader.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

constexpr size_t kSampleBytes = size_t{64} << 10;
constexpr size_t kSampleLines = 200;  // Not counting comments.

// Fewer rows than this that all read two ways could be chance.
constexpr size_t kRowsThatProveASeparator = 8;

class NullSink : public Sink {
  void AddVerbatim(std::string_view, const Statement&) override {}
  void Skip(std::string_view) override {}
  void StartSection() override {}
};

struct LineVote {
  std::string format;
  bool signed_by_format = false;
  size_t rows = 0;  // That any line format reads.
};

LineVote VoteOnLines(std::string_view sample) {
  const auto formats = LineFormats();
  std::vector<size_t> votes(formats.size());
  LineVote result;
  NullSink sink;
  io::Buffer text(io::MemorySource(sample));
  io::LineReader lines(text);
  bool first = true;
  for (std::string_view line; lines.Next(line);) {
    line = Trim(line);
    if (line.empty()) continue;
    bool read = false;
    for (size_t i = 0; i < formats.size(); ++i) {
      if (first && formats[i]->IsSignature(line)) {
        return {std::string(formats[i]->name()), true, 0};
      }
      if (IsComment(line) || !formats[i]->Read(line, sink)) continue;
      ++votes[i];
      read = true;
    }
    first = false;
    result.rows += read ? 1 : 0;
  }
  const auto winner = std::ranges::max_element(votes) - votes.begin();
  result.format = formats[winner]->name();
  return result;
}

std::optional<TableFit> BestTable(std::string_view sample,
                                  std::string_view column) {
  std::optional<TableFit> best;
  for (const char separator : {'\t', ',', ';', '|', ' '}) {
    std::optional<TableFit> fit = FitTable(sample, separator, column);
    if (fit && (!best || std::tie(fit->certain, fit->rows) >
                             std::tie(best->certain, best->rows))) {
      best = std::move(fit);
    }
  }
  return best;
}

absl::StatusOr<bool> TableWins(const TableFit& table, const LineVote& lines,
                               bool column_given) {
  if (table.certain) return 2 * table.rows >= lines.rows;
  // With no header to say otherwise, a syntax of its own is the likelier
  // reading.
  if (lines.format != "plain" && lines.format != "report") {
    return table.rows > 2 * lines.rows;
  }
  if (table.rows != lines.rows) return table.rows > lines.rows;
  // Unlike a report, a table can tell a defanged reference from an entry.
  if (lines.format == "report") {
    return table.layout.ok() && table.layout->separator != ' ';
  }
  if (column_given) return table.layout.ok();
  if (!table.splits_every_entry || table.rows == 1) return false;
  if (table.rows >= kRowsThatProveASeparator) return true;
  return absl::InvalidArgumentError(
      "ambiguous: each line could be one URL or a row of a table; choose with "
      "--format plain or --column 1");
}

}  // namespace

std::vector<std::unique_ptr<LineFormat>> LineFormats() {
  std::vector<std::unique_ptr<LineFormat>> formats;
  for (const auto make : {NewPlain, NewHosts, NewAdblock, NewDnsmasq,
                          NewUnbound, NewBind, NewRpz, NewReport, NewRules}) {
    formats.push_back(make());
  }
  return formats;
}

absl::StatusOr<std::string> Sample(io::Buffer& text) {
  std::string_view head = text.Peek(kSampleBytes + 1);
  URLSIEVE_TRY(text.status());
  const bool whole = head.size() <= kSampleBytes;
  head = head.substr(0, kSampleBytes);

  // A tenth of random bytes are control characters, and half of UTF-16's.
  const size_t controls = std::ranges::count_if(
      head, [](unsigned char c) { return c < ' ' && (c < '\t' || c > '\r'); });
  if (controls >= 8 && 20 * controls > head.size()) {
    return absl::InvalidArgumentError(
        "is not text, or is UTF-16 with no byte-order mark");
  }

  static constexpr ByteSet kLineEnds("\r\n");
  size_t size = 0;
  for (size_t lines = 0; lines < kSampleLines;) {
    const std::string_view rest = head.substr(size);
    const size_t end = kLineEnds.Find(rest);
    if (end == rest.size()) {
      if (whole || size == 0) size = head.size();
      break;
    }
    lines += end > 0 && !IsComment(rest) && rest[0] != '!' ? 1 : 0;
    size += end + 1;
  }
  return std::string(head.substr(0, size));
}

bool IsWebPage(std::string_view sample) {
  if (sample.find('<') == sample.npos || sample.starts_with('#')) return false;
  static const io::Regex kMarkup(
      R"(^\s*<([!?]|[a-z][a-z\d]*[\s/>])|[\r\n]\s*<(!doctype\s|html[\s>]))");
  return kMarkup.Matches(sample);
}

absl::StatusOr<Recognized> Recognize(std::string_view sample,
                                     std::string_view format,
                                     std::string_view column) {
  const bool json = format.empty() ? StartsAsJson(sample) : format == kJson;
  if (json) {
    return Recognized{std::string(IsJsonLines(sample) ? kJsonLines : kJson),
                      {}};
  }
  if (!format.empty() && format != kTable) {
    return Recognized{std::string(format), {}};
  }
  const LineVote lines = VoteOnLines(sample);
  std::optional<TableFit> table;
  if (!lines.signed_by_format) table = BestTable(sample, column);
  if (table && format.empty()) {
    URLSIEVE_ASSIGN(const bool wins, TableWins(*table, lines, !column.empty()));
    if (!wins) table.reset();
  }
  if (!table) return Recognized{format.empty() ? lines.format : "plain", {}};
  URLSIEVE_TRY(table->layout.status());
  return Recognized{std::string(kTable), *std::move(table->layout)};
}

}  // namespace urlsieve::feed
