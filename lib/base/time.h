#ifndef URLSIEVE_BASE_TIME_H_
#define URLSIEVE_BASE_TIME_H_

#include <cstdint>
#include <string>

#include "absl/time/time.h"

namespace urlsieve {

// Seconds since 1970 as "2027-01-04T09:30:00Z". Empty for zero, which stands
// for no time.
inline std::string FormatTime(int64_t seconds) {
  if (seconds == 0) return "";
  return absl::FormatTime("%E4Y-%m-%dT%H:%M:%SZ",
                          absl::FromUnixSeconds(seconds), absl::UTCTimeZone());
}

}  // namespace urlsieve

#endif  // URLSIEVE_BASE_TIME_H_
