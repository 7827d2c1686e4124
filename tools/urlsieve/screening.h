// The options that say what to screen against, for every command that screens.
#ifndef URLSIEVE_TOOLS_SCREENING_H_
#define URLSIEVE_TOOLS_SCREENING_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "command.h"
#include "location.h"
#include "roles.h"
#include "urlsieve/screener.h"

namespace urlsieve::cli {

struct ScreeningOptions {
  void Declare(Options& options);

  enum class Reloading {
    kNever,
    kFollow,      // Whatever changes is taken up.
    kKeepTrying,  // And whatever is missing at first is waited for.
  };

  // Opens the database, by default the configured one, and lays the lists over
  // it. A URL is always followed. Failures to reload go to standard error.
  absl::StatusOr<Screener> Open(Reloading reloading = Reloading::kNever) const;

  // --block and the other roles.
  std::vector<FeedFile> Lists() const;

  // Those hold whatever the database is: without them, a wrapped link is clean.
  absl::StatusOr<ScreenerOptions> WithConfiguredWrappers() const;

  std::string database;
  std::string bit_file;
  std::vector<std::string> block_lists;
  RoleOptions roles;
  std::string list_column;  // For lists whose content does not tell.
  ScreenerOptions screener_options;
  LocationOptions location;

 private:
  absl::StatusOr<Screener> OpenAsGiven(Reloading reloading) const;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_SCREENING_H_
