// PeerGuardian's lists: "NAME:FIRST-LAST".
#include "feed/addresses.h"
#include "feed/lines.h"

namespace urlsieve::feed {
namespace {

// The ranges that make up the line's. Empty if it has none.
std::vector<std::string> RangesOf(std::string_view line) {
  const size_t colon = line.rfind(':');
  if (colon == line.npos) return {};
  const std::string_view range = Trim(line.substr(colon + 1));
  if (!range.contains('-')) return {};
  return AddressSpellings(range);
}

bool Recognizes(const Sample& sample) {
  return sample.Mostly([](auto& line) { return !RangesOf(line).empty(); });
}

absl::Status Read(Feed& feed) {
  return ReadLines(feed, [&feed](std::string_view line) {
    const std::vector<std::string> ranges = RangesOf(line);
    feed.sink.AddSpellings(ranges, {});
    return !ranges.empty();
  });
}

}  // namespace

const Format kPeerGuardian = {"p2p", Format::Shape::kLines, Recognizes, Read};

}  // namespace urlsieve::feed
