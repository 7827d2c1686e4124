// The two commonest marks in text, dealt with and no passage decoded. Each
// function returns the end of the word at `mark`, or 0 if it is not so simple.
#ifndef URLSIEVE_EXTRACT_SHORTCUTS_H_
#define URLSIEVE_EXTRACT_SHORTCUTS_H_

#include <cstddef>
#include <string_view>

#include "extract/candidates.h"
#include "extract/prefilter.h"

namespace urlsieve::extract {

// Adds a word that is one http or https URL with no escape in it. A query such
// as "?id=42" has none.
size_t TakePlainUrl(std::string_view bytes, size_t mark, size_t horizon,
                    const Marks& marks, Candidates& found);

// Passes over a soft line break in a word that hides nothing.
size_t SkipSoftBreak(std::string_view bytes, size_t mark, size_t horizon,
                     const Marks& marks);

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_SHORTCUTS_H_
