// How a subcommand declares itself. CLI11 does the parsing, but stays behind
// this header because it is slow to compile.
#ifndef URLSIEVE_TOOLS_COMMAND_H_
#define URLSIEVE_TOOLS_COMMAND_H_

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace urlsieve::cli {

namespace help {
struct Parameter;
}  // namespace help

// As clamscan's. `update` and `status` have their own meaning for 1.
enum class Exit { kOk = 0, kBlocked = 1, kNotCurrent = 1, kError = 2 };

// Refines an option that has just been declared.
class Option {
 public:
  Option(CLI::Option* option, help::Parameter& described)
      : option_(option), described_(&described) {}

  Option Required();
  Option ValueName(const std::string& name);
  Option OneOf(const std::vector<std::string>& choices);
  Option Excludes(Option other);
  // It names what is to be written, which "-" does not.
  Option IsOutput();

 private:
  CLI::Option* option_;
  help::Parameter* described_;
};

class Options {
 public:
  // A bool is a flag. A vector takes one value each time that it is named.
  using Target =
      std::variant<bool*, std::string*, std::vector<std::string>*, uint64_t*,
                   double*, std::optional<uint64_t>*, std::optional<double>*>;

  Options(CLI::App& app, std::deque<help::Parameter>& described)
      : app_(app), described_(described) {}

  // `names` is "-o,--output" for an option and "FEED" for an argument.
  Option Add(const std::string& names, Target target, const std::string& help);

 private:
  CLI::App& app_;
  std::deque<help::Parameter>& described_;
};

class Command {
 public:
  virtual ~Command() = default;

  virtual void Declare(Options& options) = 0;

  // An error is printed for it, and exits with Exit::kError.
  virtual absl::StatusOr<Exit> Run() = 0;

  virtual bool has_json() const { return true; }
  bool json = false;  // Whether --json was given.
};

struct Usage {
  std::string name;  // "bloom add" is a command in the group "bloom".
  std::string summary;
  std::string example;
};

// Adds a command to the program, or with no `command` a group. Call it from the
// initializer of a constant in the command's file.
bool Register(Usage usage, std::unique_ptr<Command> command = nullptr);

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_COMMAND_H_
