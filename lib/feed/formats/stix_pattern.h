#ifndef URLSIEVE_FEED_FORMATS_STIX_PATTERN_H_
#define URLSIEVE_FEED_FORMATS_STIX_PATTERN_H_

#include <string_view>
#include <vector>

#include "feed/sink.h"
#include "io/text_store.h"

namespace urlsieve::feed {

// Sets `findings` to one for each value that a STIX 2 pattern compares with. It
// is an entry if seeing that value alone makes the pattern true. The texts
// point into `pattern` or `store`.
void ReadStixPattern(std::string_view pattern, io::TextStore& store,
                     std::vector<Finding>& findings);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_FORMATS_STIX_PATTERN_H_
