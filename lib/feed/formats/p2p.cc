// PeerGuardian's lists: "NAME:FIRST-LAST".
#include "feed/addresses.h"
#include "feed/lines.h"

namespace urlsieve::feed {
namespace {

// Empty if the line has none.
std::string_view RangeOf(std::string_view line) {
  const size_t colon = line.rfind(':');
  if (colon == line.npos) return {};
  const std::string_view range = Trim(line.substr(colon + 1));
  const bool is_range =
      range.find('-') != range.npos && !AddressSpellings(range).empty();
  return is_range ? range : std::string_view();
}

bool Recognizes(const Sample& sample) {
  return sample.Mostly([](auto& line) { return !RangeOf(line).empty(); });
}

absl::Status Read(Feed& feed) {
  return ReadLines(feed, [&feed](std::string_view line) {
    const std::string_view range = RangeOf(line);
    if (!range.empty()) feed.sink.Add(range);
    return !range.empty();
  });
}

}  // namespace

const Format kPeerGuardian = {"p2p", Format::Shape::kLines, Recognizes, Read};

}  // namespace urlsieve::feed
