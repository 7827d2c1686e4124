// JSON feeds: records, whose members are chosen as a table's columns are, and
// lists of strings, at any depth.
#ifndef URLSIEVE_FEED_JSON_H_
#define URLSIEVE_FEED_JSON_H_

#include <string_view>

#include "absl/status/status.h"
#include "feed/entry.h"
#include "io/buffer.h"
#include "urlsieve/feed_options.h"

namespace urlsieve::feed {

bool StartsAsJson(std::string_view sample);
bool IsJsonLines(std::string_view sample);

// Fails unless the whole text is JSON.
absl::Status ReadJson(io::Buffer& text, const FeedOptions& options, Sink& sink);

// Skips a line that is not JSON.
absl::Status ReadJsonLines(io::Buffer& text, const FeedOptions& options,
                           Sink& sink);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_JSON_H_
