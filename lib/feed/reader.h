#ifndef URLSIEVE_FEED_READER_H_
#define URLSIEVE_FEED_READER_H_

#include <string>

#include "absl/status/statusor.h"
#include "feed/buffer.h"
#include "feed/entry.h"
#include "urlsieve/compiler.h"

namespace urlsieve::feed {

// How a feed was read.
struct Reading {
  std::string format;
  std::string column;  // Of a table.
};

// Hands all of a feed's entries to `sink`. Errors leave it to the caller to
// name the feed.
absl::StatusOr<Reading> ReadFeed(Buffer& text, FeedOptions options, Sink& sink);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_READER_H_
