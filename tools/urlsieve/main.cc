// Parses the command line and runs one of the registered commands.
#include <CLI/CLI.hpp>
#include <exception>
#include <map>
#include <type_traits>
#include <utility>

#include "command.h"
#include "output.h"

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
  const auto& [name, summary, example] = entry.usage;
  const size_t space = name.find(' ');
  CLI::App& parent = space == std::string::npos
                         ? program
                         : *Registry().at(name.substr(0, space)).app;
  entry.app = parent.add_subcommand(name.substr(space + 1), summary);
  entry.app->footer("Example:\n  " + example);
  entry.app->require_subcommand(entry.command ? 0 : 1);
  if (!entry.command) return;
  Options options(*entry.app);
  entry.command->Declare(options);
  options.Add("--json", &entry.command->json, "Print JSON Lines");
}

absl::StatusOr<Exit> ParseAndRun(int argc, char** argv) {
  CLI::App program("Screens URLs against malicious-URL blocklists.",
                   "urlsieve");
  program.set_version_flag("--version", "urlsieve " URLSIEVE_VERSION);
  program.require_subcommand(0, 1);
  for (auto& [name, entry] : Registry()) Declare(entry, program);
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    program.exit(request, text);
    Print(text.str());
    return Exit::kOk;
  } catch (const CLI::ParseError& error) {
    return absl::InvalidArgumentError(error.what() +
                                      std::string("; see --help"));
  }
  for (const auto& [name, entry] : Registry()) {
    if (entry.command && entry.app->parsed()) return entry.command->Run();
  }
  PrintToStderr(program.help());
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

Option Option::Required() { return Option(option_->required()); }

Option Option::ValueName(const std::string& name) {
  return Option(option_->type_name(name));
}

Option Option::OneOf(const std::vector<std::string>& choices) {
  return Option(option_->check(CLI::IsMember(choices)));
}

Option Option::Excludes(Option other) {
  return Option(option_->excludes(other.option_));
}

Option Options::Add(const std::string& names, Target target,
                    const std::string& help) {
  const auto add = [&]<typename T>(T* value) {
    if constexpr (std::is_same_v<T, bool>) {
      return app_.add_flag(names, *value, help);
    } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
      // Bound directly, CLI11 would split "[2001:db8::1]" as a list.
      const bool is_argument = !names.starts_with('-');
      return app_.add_option(names, help)
          ->type_name("TEXT")
          ->expected(1, is_argument ? CLI::detail::expected_max_vector_size : 1)
          ->allow_extra_args(false)
          ->take_all()
          ->each([value](const std::string& item) { value->push_back(item); });
    } else if constexpr (std::is_convertible_v<T, std::optional<uint64_t>> &&
                         !std::is_same_v<T, double> &&
                         !std::is_same_v<T, std::optional<double>>) {
      return app_.add_option(names, *value, help)
          ->type_name("N")
          ->transform(CLI::Validator(RequireDecimal, ""));
    } else {
      return app_.add_option(names, *value, help);
    }
  };
  return Option(std::visit(add, target));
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
