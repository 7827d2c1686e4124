#ifndef URLSIEVE_TOOLS_COMMON_OPEN_H_
#define URLSIEVE_TOOLS_COMMON_OPEN_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "urlsieve/compiler.h"
#include "urlsieve/remote.h"
#include "urlsieve/screener.h"

namespace urlsieve {

// Opens the database at a path or an HTTP(S) URL, and lays `lists` over it.
absl::StatusOr<Screener> OpenScreener(const std::string& location,
                                      const std::vector<FeedFile>& lists,
                                      const RemoteOptions& remote,
                                      const ScreenerOptions& options);

}  // namespace urlsieve

#endif  // URLSIEVE_TOOLS_COMMON_OPEN_H_
