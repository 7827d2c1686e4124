// The options that say what to screen against, for every command that screens.
#ifndef URLSIEVE_TOOLS_SCREENING_H_
#define URLSIEVE_TOOLS_SCREENING_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "command.h"
#include "location.h"
#include "urlsieve/screener.h"

namespace urlsieve::cli {

struct ScreeningOptions {
  void Declare(Options& options);

  // Opens the database, and lays the --block and --allow lists over it.
  absl::StatusOr<Screener> Open() const;

  // Reads those lists again. After an error the screener is as it was.
  absl::Status ReloadLists(Screener& screener) const;

  std::string database;
  std::string bit_file;
  std::vector<std::string> block_lists;
  std::vector<std::string> allow_lists;
  std::string list_column;  // For lists whose content does not tell.
  ScreenerOptions screener_options;
  LocationOptions location;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_SCREENING_H_
