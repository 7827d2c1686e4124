// An entry is the text by which a feed lists one name, URL, address, range or
// pattern.
#ifndef URLSIEVE_FEED_ENTRY_H_
#define URLSIEVE_FEED_ENTRY_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "feed/sink.h"

namespace urlsieve::feed {

// Whether `text` has the shape of an entry. Stricter than a browser, which
// would take "1.5" for an address and "me@mail.example" for a site.
bool IsEntry(std::string_view text);

// A name with a dot in it, and nothing else.
bool IsHostName(std::string_view text);

// The same, if it is spelled as nearly all are. This is a vector check.
bool IsCanonicalName(std::string_view text);

// An address or a range, and nothing else but a port.
bool IsAddressEntry(std::string_view text);

bool HasScheme(std::string_view entry);

// Whether it has a mark such as "hxxp" or "[.]".
bool IsDefanged(std::string_view text);

// What a publisher may have meant by an entry that was defanged, escaped for
// HTML or padded with zeros. Empty if it can only mean itself.
std::vector<std::string> Spellings(std::string_view entry);

inline constexpr std::string_view kNotAnEntry = "not a name, URL or address";
inline constexpr std::string_view kLineTooLong =
    "over the limit of 2 MiB for a line";

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_ENTRY_H_
