// Opens a database that is named by a path or by an HTTP(S) URL.
#ifndef URLSIEVE_TOOLS_LOCATION_H_
#define URLSIEVE_TOOLS_LOCATION_H_

#include <chrono>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "command.h"
#include "live/source.h"
#include "urlsieve/remote.h"

namespace urlsieve::cli {

// For a command that reads one database: an argument, or -d as others have it.
void DeclareOnlyDatabase(Options& options, std::string& location);

class LocationOptions {
 public:
  void Declare(Options& options);

  // Sends and reads nothing yet.
  absl::StatusOr<std::unique_ptr<live::Source>> SourceOf(
      const std::string& location) const;

  // How often a source's thread is to ask whether it is due.
  std::chrono::milliseconds Tick() const;

  // The version that is there now or, in an outage, the one in the cache.
  absl::StatusOr<Database> OpenDatabase(const std::string& location) const;

  // The same for a command's one database. If `location` is empty, it is that
  // of the usual configuration.
  absl::StatusOr<Database> OpenOnlyDatabase(const std::string& location) const;

  // Fails if options were given that none of `locations` has a use for.
  absl::Status CheckAreUsed(
      std::initializer_list<std::string_view> locations) const;

 private:
  class OnceHeadersAreRead;

  RemoteOptions WithTimes() const;

  RemoteOptions remote_;
  std::vector<std::string> header_files_;
  std::optional<double> timeout_;
  std::optional<double> download_timeout_;
  std::optional<double> poll_interval_;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_LOCATION_H_
