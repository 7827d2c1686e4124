#ifndef URLSIEVE_FEED_FOREIGN_H_
#define URLSIEVE_FEED_FOREIGN_H_

#include "absl/status/status.h"
#include "feed/sample.h"

namespace urlsieve::feed {

// Fails, and names the format, for a text that we know and do not read.
// With `markup_only`, just for HTML and XML.
absl::Status RefuseForeignFormat(const Sample& sample, bool markup_only);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_FOREIGN_H_
