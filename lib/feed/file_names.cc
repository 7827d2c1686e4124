#include "feed/file_names.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/words.h"

namespace urlsieve::feed {
namespace {

constexpr std::string_view kFileEndings =
    "aspx apk asp bak bat bin bmp cfg cgi chm class cmd conf cpl css csv dat "
    "db deb dex dll dmg doc docm docx dotm drv dylib elf eml exe gif gz hta "
    "htm html hwp ico img inf ini iso jar jpeg jpg js jse json jsp ko lnk log "
    "mp3 mp4 msc msi msix ocx pdb pdf php pif pkg plist png ppam ppt pptx ps1 "
    "psm1 pyc rar reg rpm rtf scr sql svg swf sys tar tgz tmp txt url vbe vbs "
    "vhd wsf xll xls xlsb xlsm xlsx xml xz yaml yar yml";

// Up to eight bytes, with no regard to case.
uint64_t Packed(std::string_view ending) {
  uint64_t packed = 0;
  for (const uint8_t byte : ending) packed = packed << 8 | byte | 0x20;
  return packed;
}

// What follows the last dot, if it is short enough for a file's ending.
std::string_view Ending(std::string_view entry) {
  constexpr size_t kMaxBytes = 6;
  ConsumeSuffix(entry, "]");
  for (size_t size = 0; size < std::min(kMaxBytes, entry.size()); ++size) {
    const char c = entry[entry.size() - size - 1];
    if (c == '.' || c == ']') return entry.substr(entry.size() - size);
  }
  return {};
}

bool IsBare(std::string_view entry) {
  static constexpr ByteSet kNotInNames("/?:*=");
  return !entry.starts_with('.') && !kNotInNames.AnyIn(entry);
}

}  // namespace

bool IsFileName(std::string_view entry) {
  if (entry.ends_with(".com")) return false;
  ConsumeSuffix(entry, ":");
  static const std::vector<uint64_t> kPacked = [] {
    std::vector<uint64_t> packed;
    for (std::string_view rest = kFileEndings; !rest.empty();) {
      packed.push_back(Packed(TakeWord(rest)));
    }
    std::ranges::sort(packed);
    return packed;
  }();
  return std::ranges::binary_search(kPacked, Packed(Ending(entry))) &&
         IsBare(entry);
}

bool MayBeFileName(std::string_view entry) {
  return IsOneOf(Ending(entry), {"zip", "mov", "sh", "py", "pl", "so", "one",
                                 "app", "cab", "md", "rs", "run", "pub"}) &&
         IsBare(entry);
}

bool IsOnlyEnding(std::string_view entry) {
  return (ConsumePrefix(entry, ".") || ConsumePrefix(entry, "*.") ||
          ConsumePrefix(entry, "=")) &&
         !entry.contains('.');
}

}  // namespace urlsieve::feed
