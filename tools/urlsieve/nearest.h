// For suggesting what a mistyped word was meant to be.
#ifndef URLSIEVE_TOOLS_NEAREST_H_
#define URLSIEVE_TOOLS_NEAREST_H_

#include <span>
#include <string_view>

namespace urlsieve::cli {

// How many letters must be added, dropped, changed or swapped with the next.
// Only the first 64 of each count.
size_t EditDistance(std::string_view a, std::string_view b);

// The one of `choices`, which are not none, that takes the fewest edits.
std::string_view Nearest(std::string_view word,
                         std::span<const std::string_view> choices);

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_NEAREST_H_
