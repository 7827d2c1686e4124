#ifndef URLSIEVE_FEED_FORMATS_HOSTS_H_
#define URLSIEVE_FEED_FORMATS_HOSTS_H_

#include <string_view>

#include "feed/sink.h"

namespace urlsieve::feed {

// Reads a line that maps names to a null address or to `sinkhole`. Returns
// false for any other, and leaves the sink alone.
bool ReadHostsLine(std::string_view line, Sink& sink,
                   std::string_view sinkhole = {});

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_FORMATS_HOSTS_H_
