// Finds where URLs start in decoded text.
#ifndef URLSIEVE_EXTRACT_URL_STARTS_H_
#define URLSIEVE_EXTRACT_URL_STARTS_H_

#include <cstddef>
#include <string_view>

#include "base/internal.h"
#include "extract/byte_sets.h"
#include "extract/candidates.h"

namespace urlsieve::extract {

// No URL holds such a byte, except white space between quotes.
constexpr bool IsDelimiter(char byte) {
  return static_cast<unsigned char>(byte) <= ' ' || byte == 0x7F ||
         byte == '"' || byte == '<' || byte == '>';
}

inline constexpr ByteSets kDelimiters = AsciiSet(IsDelimiter);

constexpr bool IsWhiteSpace(char byte) {
  return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

// The first delimiter at or after `from`, or the end.
URLSIEVE_INTERNAL size_t WordEnd(std::string_view text, size_t from);

// If a word ends in white space at `from` and `quote` is closed soon after,
// the position of that quote. Otherwise `from`.
size_t ClosingQuote(std::string_view text, size_t from, char quote);

// Adds the one candidate of a word that is a URL with a scheme, and no more.
void AddWholeWord(std::string_view text, size_t begin, size_t host, size_t end,
                  Candidates& found);

// Adds a candidate for each scheme, "www." host and defanged host. Returns the
// position before which `more` text would change nothing.
size_t FindUrlStarts(std::string_view text, bool more, Candidates& found);

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_URL_STARTS_H_
