#ifndef URLSIEVE_FEED_SPELLINGS_H_
#define URLSIEVE_FEED_SPELLINGS_H_

#include <string>
#include <string_view>
#include <vector>

namespace urlsieve::feed {

// What a publisher may have meant by an entry that was defanged, escaped for
// HTML or padded with zeros, and the ranges that make up "FIRST-LAST" or
// "192.0.2.*". Empty if it can only mean itself.
std::vector<std::string> Spellings(std::string_view entry);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_SPELLINGS_H_
