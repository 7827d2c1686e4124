#ifndef URLSIEVE_FEED_FORMATS_DNSMASQ_H_
#define URLSIEVE_FEED_FORMATS_DNSMASQ_H_

#include <string_view>

#include "feed/dns_names.h"
#include "feed/sink.h"

namespace urlsieve::feed {

// Reads an "address", "server" or "local" option that has names. Returns false
// for any other line, and leaves the sink alone.
bool ReadDnsmasqLine(std::string_view line, Zones& zones, Sink& sink);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_FORMATS_DNSMASQ_H_
