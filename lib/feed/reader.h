#ifndef URLSIEVE_FEED_READER_H_
#define URLSIEVE_FEED_READER_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "feed/format.h"
#include "feed/sample.h"
#include "feed/sink.h"
#include "io/buffer.h"
#include "urlsieve/feed_options.h"

namespace urlsieve::feed {

// The first format that recognizes the sample.
const Format& Recognize(const Sample& sample);

// How a feed was read.
struct FeedLayout {
  std::string format;
  std::string column;  // Of a table.
  // It ends with a line end, or as its grammar says that it must.
  bool ends_whole = true;
};

// Hands all of a feed's records to `sink`. Errors leave it to the caller to
// name the feed.
absl::StatusOr<FeedLayout> ReadFeed(io::Buffer& text,
                                    const FeedOptions& options, Sink& sink,
                                    std::string_view file_name = {});

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_READER_H_
