// What all that answer proxies have in common.
#ifndef URLSIEVE_TOOLS_COMMON_PROXY_H_
#define URLSIEVE_TOOLS_COMMON_PROXY_H_

#include <string>
#include <string_view>
#include <vector>

#include "urlsieve/result.h"

namespace urlsieve {

// Such as gopher: or urn:, of which no rule speaks. With a dot it is a host.
bool HasOtherScheme(std::string_view url);

// Whether Squid would connect to a host that goes on where a browser's ends.
// For Squid a backslash is part of a name, and the "host:port" of a CONNECT is
// all host.
bool HasAmbiguousHost(std::string_view url);

// Whether a Host header can be pasted into a URL. With a character such as # in
// it, we would screen another host or path than the proxy serves.
bool IsPlainHost(std::string_view host);

// The start of `text`, with %XX for each byte that is not printable ASCII. It
// is about 1,000 bytes at most, since nginx has 4 KiB for all headers.
std::string AsciiExcerpt(std::string_view text);

// That of the first listing that stands and names one, or empty.
std::string_view ThreatOf(const Result& result);

// "X-Urlsieve-Verdict: blocked", and the rule and the threat if there are any.
std::vector<std::string> VerdictHeaders(const Result& result);

}  // namespace urlsieve

#endif  // URLSIEVE_TOOLS_COMMON_PROXY_H_
