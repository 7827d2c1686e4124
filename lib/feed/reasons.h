// The reasons for a skip that several formats give.
#ifndef URLSIEVE_FEED_REASONS_H_
#define URLSIEVE_FEED_REASONS_H_

#include <string_view>

#include "feed/sink.h"

namespace urlsieve::feed {

inline constexpr Reason kNotAnEntry = {"not a name, URL or address"};
inline constexpr Reason kNotUnderstood = {"not understood", true};
inline constexpr Reason kLineTooLong = {"over the limit of 2 MiB for a line"};
inline constexpr Reason kOtherType = {"a row of another type"};
inline constexpr Reason kFileName = {"a file name"};
inline constexpr Reason kCitation = {"a citation"};
inline constexpr Reason kNotSelected = {"not selected by --where"};
inline constexpr Reason kWithdrawn = {"withdrawn"};
inline constexpr Reason kRevoked = {"revoked"};
inline constexpr Reason kNotActive = {"not active"};
inline constexpr Reason kExpired = {"expired"};
inline constexpr Reason kProposed = {"only proposed"};
inline constexpr Reason kAllowed = {"allowed by the publisher"};
inline constexpr Reason kBenign = {"labelled benign"};
inline constexpr Reason kToIdsOff = {"to_ids is off"};

bool IsHash(std::string_view text);

// The reason for text that is no entry. It is not understood if it holds one.
Reason WhyNoEntry(std::string_view text);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_REASONS_H_
