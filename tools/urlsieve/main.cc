// Parses the command line and runs one of the registered commands.
#include <CLI/CLI.hpp>
#include <exception>
#include <map>
#include <span>
#include <type_traits>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "command.h"
#include "help/pages.h"
#include "output.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli {
namespace {

struct Registered {
  Usage usage;
  std::unique_ptr<Command> command;
  CLI::App* app = nullptr;
};

// By name, so a group comes before its commands.
std::map<std::string, Registered>& Registry() {
  static std::map<std::string, Registered> registry;
  return registry;
}

void Declare(Registered& entry, CLI::App& program) {
  const std::string& name = entry.usage.name;
  const size_t space = name.find(' ');
  CLI::App& parent = space == std::string::npos
                         ? program
                         : *Registry().at(name.substr(0, space)).app;
  entry.app = parent.add_subcommand(name.substr(space + 1));
  entry.app->require_subcommand(0, entry.command ? 0 : 1);
  help::Entry& described = help::Entries().emplace_back(entry.usage);
  if (!entry.command) return;
  Options options(*entry.app, described.parameters);
  entry.command->Declare(options);
  if (entry.command->has_json())
    options.Add("--json", &entry.command->json, "Print JSON Lines");
}

// CLI11 would split the argument "[2001:db8::1]" as a list. A NUL at its end,
// which no real argument has, hides it until it has been matched to an option.
std::vector<std::string> ShieldedInReverse(std::span<char*> arguments) {
  std::vector<std::string> shielded(arguments.rbegin(), arguments.rend());
  for (std::string& text : shielded) {
    if (text.starts_with('[')) text += '\0';
  }
  return shielded;
}

std::string Unshield(std::string text) {
  if (text.ends_with('\0')) text.pop_back();
  return text;
}

absl::StatusOr<Exit> ParseAndRun(int argc, char** argv) {
  CLI::App program("", "urlsieve");
  program.set_version_flag("--version", "urlsieve " URLSIEVE_VERSION);
  program.require_subcommand(0, 1);
  for (auto& [name, entry] : Registry()) Declare(entry, program);
  URLSIEVE_ASSIGN(const help::Entry* const named,
                  help::Find(std::vector<std::string>(argv + 1, argv + argc)));
  try {
    program.parse(ShieldedInReverse({argv + 1, argv + argc}));
  } catch (const CLI::CallForVersion& version) {
    Print(version.what() + std::string("\n"));
    return Exit::kOk;
  } catch (const CLI::Success&) {
    Print(help::Page(named));
    return Exit::kOk;
  } catch (const CLI::ParseError& error) {
    return absl::InvalidArgumentError(error.what() +
                                      std::string("; see --help"));
  }
  for (const auto& [name, entry] : Registry()) {
    if (entry.command && entry.app->parsed()) return entry.command->Run();
  }
  PrintToStderr(help::Page(named));
  return Exit::kError;
}

// CLI11 would read "-1" as 2^64 - 1, and "010" as eight.
std::string RequireDecimal(std::string& text) {
  if (text.empty() || text.find_first_not_of("0123456789") != text.npos) {
    return text + " is not a whole number";
  }
  text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
  return text.size() > 19 ? text + " is too large" : "";
}

}  // namespace

Option Option::Required() {
  described_->is_required = true;
  option_->required();
  return *this;
}

Option Option::ValueName(const std::string& name) {
  described_->value = name;
  return *this;
}

Option Option::OneOf(const std::vector<std::string>& choices) {
  described_->choices = choices;
  option_->check(CLI::IsMember(choices));
  return *this;
}

Option Option::Excludes(Option other) {
  option_->excludes(other.option_);
  return *this;
}

Option Option::IsOutput() {
  option_->check([](const std::string& path) {
    return path == "-" ? "must name a file, and cannot be standard output (for "
                         "a file named -, write ./-)"
                       : "";
  });
  return *this;
}

Option Options::Add(const std::string& names, Target target,
                    const std::string& help) {
  help::Parameter& described = described_.emplace_back();
  described.help = help;
  if (names.starts_with('-')) {
    described.flags = absl::StrSplit(names, ',');
  } else {
    described.value = names;
  }
  const auto add = [&]<typename T>(T* value) {
    if constexpr (std::is_same_v<T, bool>) {
      return app_.add_flag(names, *value, help);
    } else {
      CLI::Option* option =
          app_.add_option(names, *value, help)->transform(Unshield);
      described.repeats = std::is_same_v<T, std::vector<std::string>>;
      if (std::is_same_v<T, uint64_t> ||
          std::is_same_v<T, std::optional<uint64_t>>) {
        described.value = "N";
        option->transform(CLI::Validator(RequireDecimal, ""));
      }
      if (!described.flags.empty()) {
        option->allow_extra_args(false);
        // "--format" takes a FORMAT, unless it is told otherwise.
        if (described.value.empty())
          described.value =
              absl::AsciiStrToUpper(described.flags.back().substr(2));
      }
      return option;
    }
  };
  return {std::visit(add, target), described};
}

bool Register(Usage usage, std::unique_ptr<Command> command) {
  const std::string name = usage.name;
  return Registry()
      .emplace(name, Registered{std::move(usage), std::move(command)})
      .second;
}

}  // namespace urlsieve::cli

int main(int argc, char** argv) {
  namespace cli = urlsieve::cli;
  absl::StatusOr<cli::Exit> exit;
  try {
    exit = cli::ParseAndRun(argc, argv);
  } catch (const std::bad_alloc&) {
    exit = absl::ResourceExhaustedError("out of memory");
  } catch (const std::exception& error) {
    exit = absl::InternalError(error.what());
  }
  const absl::Status flushed = cli::Flush();
  if (exit.ok() && !flushed.ok()) exit = flushed;
  if (!exit.ok()) cli::PrintError(exit.status());
  return static_cast<int>(exit.value_or(cli::Exit::kError));
}
