#include "feed/reader.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "base/words.h"
#include "feed/foreign.h"
#include "feed/table.h"

namespace urlsieve {
namespace feed {
namespace {

// The stricter a grammar, the earlier it comes. The last takes anything.
constexpr const Format* kFormats[] = {
    &kRules,      &kZeek,     &kStix,         &kMisp,     &kOtx,  &kJsonLines,
    &kJson,       &kSuricata, &kDnsmasq,      &kUnbound,  &kBind, &kRpz,
    &kAdblock,    &kHosts,    &kPeerGuardian, &kAsciiDoc, &kYaml, &kMarkdown,
    &kSquidGuard, &kCsv,      &kReport,       &kPlain};

absl::StatusOr<const Format*> FormatCalled(std::string_view name) {
  const auto* const format = std::ranges::find(kFormats, name, &Format::name);
  if (format != std::end(kFormats)) return *format;
  return absl::InvalidArgumentError(Concat("no format is called ", name,
                                           "; there are ",
                                           absl::StrJoin(FeedFormats(), ", ")));
}

// Read as Markdown, data that was pasted with its fence would lose its meaning.
absl::Status RefuseFencedData(const Sample& sample) {
  std::string_view inside = Trim(sample.head);
  if (!inside.starts_with("```")) return absl::OkStatus();
  TakeUntil(inside, '\n');
  io::Buffer text(io::MemorySource(inside.substr(0, inside.find("```"))));
  URLSIEVE_ASSIGN(const Sample inner, Sample::Of(text));
  const Format& format = Recognize(inner);
  if (&format == &kPlain || &format == &kReport) return absl::OkStatus();
  return absl::InvalidArgumentError(Concat(
      "is ", format.name, " inside a Markdown code fence; remove the fence"));
}

bool NeedsColumn(const Sample& sample) {
  const std::optional<TableFit> table = FindTable(sample);
  return table && !table->layout.ok();
}

}  // namespace

absl::Status CutShort(uint64_t line) {
  return absl::DataLossError(
      Concat("line ", line,
             ": ends in the middle of a record, as a cut download does"));
}

const Format& Recognize(const Sample& sample) {
  return **std::ranges::find_if(kFormats, [&sample](const Format* format) {
    return format->recognizes(sample);
  });
}

absl::StatusOr<FeedLayout> ReadFeed(io::Buffer& text,
                                    const FeedOptions& options, Sink& sink,
                                    std::string_view file_name) {
  URLSIEVE_ASSIGN(Where where, Where::Parse(options.where));
  URLSIEVE_ASSIGN(Sample sample, Sample::Of(text));
  sample.file_name = file_name;
  if (!options.column_is_fallback || NeedsColumn(sample)) {
    sample.column = options.column;
  }
  const Format* format = nullptr;
  if (options.format.empty()) {
    URLSIEVE_TRY(RefuseForeignFormat(sample, /*markup_only=*/false));
    URLSIEVE_TRY(RefuseFencedData(sample));
    format = &Recognize(sample);
  } else {
    URLSIEVE_ASSIGN(format, FormatCalled(options.format));
    // A server may send its error page in place of any feed.
    if (format != &kMarkdown) {
      URLSIEVE_TRY(RefuseForeignFormat(sample, /*markup_only=*/true));
    }
  }
  if (format->shape == Format::Shape::kLines && !where.empty()) {
    return absl::InvalidArgumentError(
        Concat("is in the format ", format->name,
               ", which has no columns or members for --where"));
  }
  Feed feed{text, sample, options, where, sink};
  const absl::Status status = format->read(feed);
  URLSIEVE_TRY(text.status());
  URLSIEVE_TRY(status);
  if (sink.line_number() > 0) URLSIEVE_TRY(where.CheckAllSeen());
  return FeedLayout{
      std::string(format->name), std::move(feed.column),
      format->shape == Format::Shape::kJson || text.ends_with_line_end()};
}

}  // namespace feed

std::vector<std::string> FeedFormats() {
  std::vector<std::string> names;
  for (const auto* format : feed::kFormats) names.emplace_back(format->name);
  std::ranges::sort(names);
  return names;
}

}  // namespace urlsieve
