// What is known of each command once it has declared itself. Help, the man page
// and the shells' completions are all made from this.
#ifndef URLSIEVE_TOOLS_HELP_COMMANDS_H_
#define URLSIEVE_TOOLS_HELP_COMMANDS_H_

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "command.h"

namespace urlsieve::cli::help {

// An option, or with no `flags` an argument.
struct Parameter {
  std::vector<std::string> flags;  // Such as "-o" and "--output".
  std::string value;               // Its name. Empty if none is taken.
  std::string help;
  std::vector<std::string> choices = {};
  bool is_required = false;
  bool repeats = false;
};

struct Entry {
  // "bloom" is one, with "bloom add" in it.
  bool is_group() const { return parameters.empty(); }
  // The first sentence of the summary.
  std::string_view brief() const;
  // The last word of the name.
  std::string_view word() const;

  Usage usage;
  std::deque<Parameter> parameters;
};

// By name.
std::vector<Entry>& Entries();

// Those in a group, or at the top if `group` is empty.
std::vector<const Entry*> EntriesIn(std::string_view group);

struct Job {
  std::string_view title;
  std::vector<const Entry*> entries;
};
// All entries at the top, by what they are for.
std::vector<Job> Jobs();

// The entry that the first of `words` name, or null if they name none, as an
// option does. A word that should be a command and is not gives an error with
// the nearest one.
absl::StatusOr<const Entry*> Find(std::span<const std::string> words);

}  // namespace urlsieve::cli::help

#endif  // URLSIEVE_TOOLS_HELP_COMMANDS_H_
