// Opens a database that is named by a path or by an HTTP(S) URL.
#ifndef URLSIEVE_TOOLS_LOCATION_H_
#define URLSIEVE_TOOLS_LOCATION_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "command.h"
#include "urlsieve/remote.h"
#include "urlsieve/screener.h"

namespace urlsieve::cli {

class LocationOptions {
 public:
  void Declare(Options& options);

  // A URL is followed: a thread polls it, and tells of failures.
  absl::StatusOr<Screener> OpenScreener(const std::string& location,
                                        ScreenerOptions options) const;

 private:
  absl::StatusOr<RemoteOptions> Remote() const;

  RemoteOptions remote_;
  std::vector<std::string> header_files_;
  std::optional<double> timeout_;
  std::optional<double> download_timeout_;
  std::optional<double> poll_interval_;
};

// With the default options.
absl::StatusOr<Database> OpenDatabase(const std::string& location);

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_LOCATION_H_
