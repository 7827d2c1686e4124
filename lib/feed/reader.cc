#include "feed/reader.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "feed/foreign.h"
#include "feed/table.h"

namespace urlsieve {
namespace feed {
namespace {

// The stricter a grammar, the earlier it comes. The last takes anything.
constexpr const Format* kFormats[] = {
    &kRules,   &kZeek,     &kStix,     &kMisp,    &kOtx,      &kJsonLines,
    &kJson,    &kSuricata, &kDnsmasq,  &kUnbound, &kBind,     &kRpz,
    &kAdblock, &kHosts,    &kAsciiDoc, &kYaml,    &kMarkdown, &kSquidGuard,
    &kCsv,     &kReport,   &kPlain};

absl::StatusOr<const Format*> FormatCalled(std::string_view name) {
  const auto* const format = std::ranges::find(kFormats, name, &Format::name);
  if (format != std::end(kFormats)) return *format;
  return absl::InvalidArgumentError(Concat("no format is called ", name,
                                           "; there are ",
                                           absl::StrJoin(FeedFormats(), ", ")));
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
    URLSIEVE_TRY(RefuseForeignFormat(sample));
    format = &Recognize(sample);
  } else {
    URLSIEVE_ASSIGN(format, FormatCalled(options.format));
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
