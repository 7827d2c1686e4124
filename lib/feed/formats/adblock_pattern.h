#ifndef URLSIEVE_FEED_FORMATS_ADBLOCK_PATTERN_H_
#define URLSIEVE_FEED_FORMATS_ADBLOCK_PATTERN_H_

#include <array>
#include <string>
#include <string_view>

namespace urlsieve::feed {

// Sets `entries` to what an Adblock filter lists, given its text without its
// "@@" and its options. Both are empty if no rule can say it, and the second if
// one is enough.
void TranslateAdblockPattern(std::string_view text, bool match_case,
                             std::array<std::string, 2>& entries);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_FORMATS_ADBLOCK_PATTERN_H_
