#ifndef URLSIEVE_FEED_READER_H_
#define URLSIEVE_FEED_READER_H_

#include <string>

#include "absl/status/statusor.h"
#include "feed/entry.h"
#include "io/buffer.h"
#include "urlsieve/feed_options.h"

namespace urlsieve::feed {

// How a feed was read.
struct FeedLayout {
  std::string format;
  std::string column;  // Of a table.
};

// Hands all of a feed's entries to `sink`. Errors leave it to the caller to
// name the feed.
absl::StatusOr<FeedLayout> ReadFeed(io::Buffer& text, FeedOptions options,
                                    Sink& sink);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_READER_H_
