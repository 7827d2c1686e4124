// A squidGuard "urls" list. Each entry is a prefix, in any letter case, and
// only the file's name tells it from a plain list.
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "feed/entry.h"
#include "feed/lines.h"

namespace urlsieve::feed {
namespace {

bool Recognizes(const Sample& sample) {
  return sample.file_name == "urls" && sample.Mostly([](auto& line) {
    return IsEntry(line) && !HasScheme(line) && !IsDefanged(line);
  });
}

absl::Status Read(Feed& feed) {
  std::string prefix;
  return ReadLines(feed, [&](std::string_view line) {
    std::string_view entry = TakeWord(line);
    if (!IsEntry(entry) || entry.starts_with('/')) return false;
    entry = TakeUntil(entry, '#');
    const std::string_view front = Front(entry);
    if (const size_t slashes = front.find("//"); slashes != front.npos) {
      entry.remove_prefix(slashes + 2);
    }
    prefix = absl::StrReplaceAll(ToAbsl(entry), {{"*", "%2A"}});
    absl::AsciiStrToLower(&prefix);
    if (entry.contains('/') && !entry.ends_with('/') &&
        !IsAddressEntry(entry)) {
      prefix += '*';
    }
    feed.sink.Add(prefix);
    return true;
  });
}

}  // namespace

const Format kSquidGuard = {"squidguard", Format::Shape::kLines, Recognizes,
                            Read};

}  // namespace urlsieve::feed
