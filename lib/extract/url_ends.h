// Decides where a URL ends. In prose, tables and code that is often ambiguous:
// a comma or a bracket may belong to the URL or follow it.
#ifndef URLSIEVE_EXTRACT_URL_ENDS_H_
#define URLSIEVE_EXTRACT_URL_ENDS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/internal.h"
#include "extract/candidates.h"

namespace urlsieve::extract {

// Sets `ends` to the distinct lengths that the URL in `text` could have, the
// likeliest first. There are a few dozen at most, and usually one.
URLSIEVE_INTERNAL void FindUrlEnds(const Candidate& candidate,
                                   std::string_view text,
                                   std::vector<uint32_t>& ends);

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_URL_ENDS_H_
