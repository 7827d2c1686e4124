// Threat reports in plain text: sentences and bullets, with defanged entries.
#include <string>

#include "base/status.h"
#include "feed/document.h"
#include "feed/entry.h"
#include "feed/lines.h"
#include "feed/markup.h"

namespace urlsieve::feed {
namespace {

bool Recognizes(const Sample& sample) {
  return !sample.Mostly([](auto& line) { return !SoleEntry(line).empty(); }) &&
         (std::ranges::any_of(sample.lines, IsDefanged) ||
          sample.Mostly(
              [](std::string_view line) { return ConsumeBullet(line); }));
}

absl::Status Read(Feed& feed) {
  Document document(feed, Document::Genre::kProse);
  std::string scratch;
  URLSIEVE_TRY(ReadLines(feed, [&](std::string_view line) {
    ReadMarkedUpLine(line, document, scratch);
    return true;
  }));
  return document.Finish();
}

}  // namespace

const Format kReport = {"report", Format::Shape::kLines, Recognizes, Read};

}  // namespace urlsieve::feed
