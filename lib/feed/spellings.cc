#include "feed/spellings.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/words.h"
#include "feed/addresses.h"
#include "feed/entry.h"
#include "url/defang.h"

namespace urlsieve::feed {

std::vector<std::string> Spellings(std::string_view entry) {
  // Most entries are names, which have none of these and start with a letter.
  static constexpr ByteSet kMarks("[({&:");
  if (entry.empty() || entry[0] == '/' ||
      (absl::ascii_isalpha(entry[0]) && !kMarks.AnyIn(entry))) {
    return {};
  }
  // A program has put a scheme before an entry that had one.
  if (const std::string_view front = Front(entry);
      front.ends_with("//http:") || front.ends_with("//https:")) {
    return {std::string(entry.substr(front.rfind('/') + 1)),
            std::string(entry)};
  }
  std::vector<std::string> spellings = AddressSpellings(entry);
  static constexpr ByteSet kOpeners(url::kDefangOpeners);
  if (!spellings.empty() || (!kOpeners.AnyIn(entry) && !entry.contains('&') &&
                             !entry.starts_with("hxxp"))) {
    return spellings;
  }

  spellings.push_back(url::Refang(entry));
  // A mark in the path alone may be part of the real URL.
  if (spellings[0] != entry && Front(spellings[0]) == Front(entry)) {
    spellings.emplace_back(entry);
  }
  // Each round of escaping for HTML may have been the publisher's mistake.
  constexpr size_t kMaxSpellings = 8;
  for (size_t i = 0; i < spellings.size() && i < kMaxSpellings; ++i) {
    if (spellings[i].find("&amp;") == std::string::npos) continue;
    spellings.push_back(absl::StrReplaceAll(spellings[i], {{"&amp;", "&"}}));
  }
  return spellings;
}

}  // namespace urlsieve::feed
