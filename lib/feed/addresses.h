// Addresses and ranges in the forms that only feeds use.
#ifndef URLSIEVE_FEED_ADDRESSES_H_
#define URLSIEVE_FEED_ADDRESSES_H_

#include <string>
#include <string_view>
#include <vector>

namespace urlsieve::feed {

// The fewest addresses and ranges that make up "FIRST-LAST", "192.0.2.*",
// "192.0.2.0/255.255.255.0" or "192.000.002.010", which is padded decimal
// though a browser would read octal. Empty for any other text.
std::vector<std::string> AddressSpellings(std::string_view entry);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_ADDRESSES_H_
