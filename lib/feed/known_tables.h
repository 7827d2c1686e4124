#ifndef URLSIEVE_FEED_KNOWN_TABLES_H_
#define URLSIEVE_FEED_KNOWN_TABLES_H_

#include <optional>
#include <span>

#include "feed/columns.h"

namespace urlsieve::feed {

// The schema of a table that has the columns of Defender, Sentinel or
// TweetFeed, or those of a range of addresses.
std::optional<Schema> KnownSchema(std::span<const Column> columns);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_KNOWN_TABLES_H_
