// JSON and JSON Lines that follow no schema that we know.
#include "feed/formats/json.h"

#include "base/status.h"
#include "feed/lines.h"
#include "feed/records.h"
#include "io/json.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

bool RecognizesLines(const Sample& sample) {
  return sample.lines.size() > 1 && StartsAsJson(sample) &&
         sample.lines[0].starts_with('{') && sample.lines[0].ends_with('}') &&
         sample.lines[1].starts_with('{');
}

absl::Status ReadDocuments(Feed& feed) {
  io::JsonReader json(feed.text);
  return RecordReader(feed).ReadDocuments(json);
}

absl::Status ReadEachLine(Feed& feed) {
  RecordReader records(feed);
  io::JsonReader json;
  absl::Status status;
  URLSIEVE_TRY(ReadLines(feed, [&](std::string_view line) {
    if (!status.ok()) return true;
    json.Reset(line, feed.sink.line_number());
    status = records.ReadLine(json);
    return json.status().ok();
  }));
  return status;
}

}  // namespace

bool StartsAsJson(const Sample& sample) {
  if (sample.lines.empty()) return false;
  const std::string_view first = sample.lines[0];
  if (!first.starts_with('{') && !first.starts_with('[')) return false;
  // Neither "[Adblock Plus]" nor "[2001:db8::1]".
  static const io::Regex kStart(R"(^(\{\s*("|\}|$)|\[\s*([\[\]{"]|$)))");
  return kStart.Matches(first);
}

const Format kJson = {"json", Format::Shape::kJson, StartsAsJson,
                      ReadDocuments};
const Format kJsonLines = {"jsonl", Format::Shape::kJson, RecognizesLines,
                           ReadEachLine};

}  // namespace urlsieve::feed
