// `urlsieve completion`: scripts that complete commands, options and choices.
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/strings.h"
#include "command.h"
#include "help/commands.h"
#include "output.h"

namespace urlsieve::cli::help {
namespace {

// Each takes the cases of a `case` on the words so far.
constexpr std::string_view kBash = R"(_urlsieve() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local words='' options=''
  case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in
CASES  esac
  [[ $current != -* ]] || words="$options --help"
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _urlsieve urlsieve
)";
constexpr std::string_view kZsh = R"(#compdef urlsieve
_urlsieve() {
  local -a commands
  case "${words[2,CURRENT-1]} " in
CASES  esac
}
if [[ $funcstack[1] == _urlsieve ]]; then _urlsieve; else compdef _urlsieve urlsieve; fi
)";

std::string Quoted(std::string_view text) {
  return Concat("'", absl::StrReplaceAll(ToAbsl(text), {{"'", R"('\'')"}}),
                "'");
}

std::string BashWords(std::span<const Entry* const> entries) {
  std::string words;
  for (const Entry* entry : entries) words += Concat(entry->word(), " ");
  return "words=" + Quoted(words);
}

std::string BashOptions(const Entry& entry) {
  std::string flags;
  std::string choices;
  for (const Parameter& each : entry.parameters) {
    flags += absl::StrJoin(each.flags, " ") + " ";
    if (each.choices.empty()) continue;
    const std::string words =
        "words=" + Quoted(absl::StrJoin(each.choices, " "));
    choices +=
        each.flags.empty()
            ? "; " + words
            : Concat("; [[ $previous != ", each.flags.back(), " ]] || ", words);
  }
  return "options=" + Quoted(flags) + choices;
}

std::string ZshWords(std::span<const Entry* const> entries) {
  std::string text = "commands=(";
  for (const Entry* entry : entries)
    text += "\n      " + Quoted(Concat(entry->word(), ":", entry->brief()));
  return text + ")\n      _describe command commands";
}

std::string ZshOptions(const Entry& entry) {
  const size_t depth = entry.usage.name.contains(' ') ? 2 : 1;
  std::string text =
      Concat("shift ", depth, " words; ((CURRENT -= ", depth, ")); _arguments");
  const auto add = [&text](const std::string& spec) {
    text += " \\\n      " + Quoted(spec);
  };
  for (const Parameter& each : entry.parameters) {
    const std::string value =
        each.value.empty() ? ""
        : each.choices.empty()
            ? ":value:_files"
            : ":value:(" + absl::StrJoin(each.choices, " ") + ")";
    const std::string times = each.repeats ? "*" : "";
    const std::string help =
        absl::StrReplaceAll(each.help, {{"[", "\\["}, {"]", "\\]"}});
    if (each.flags.empty()) add(times + value);
    for (const std::string& flag : each.flags)
      add(Concat(times, flag, "[", help, "]", value));
  }
  return text;
}

std::string Script(bool is_bash) {
  const auto words = is_bash ? BashWords : ZshWords;
  const auto options = is_bash ? BashOptions : ZshOptions;
  std::string cases =
      Concat("    ' ' | 'help ') ", words(EntriesIn("")), " ;;\n");
  for (const Entry& entry : Entries()) {
    const std::string& name = entry.usage.name;
    cases += Concat("    '", name, " '",
                    entry.is_group() ? ") " + words(EntriesIn(name))
                                     : "*) " + options(entry),
                    " ;;\n");
  }
  return absl::StrReplaceAll(ToAbsl(is_bash ? kBash : kZsh),
                             {{"CASES", cases}});
}

class Completion : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("SHELL", &shell_, "The shell")
        .OneOf({"bash", "zsh"})
        .Required();
  }
  bool has_json() const override { return false; }

  absl::StatusOr<Exit> Run() override {
    Print(Script(shell_ == "bash"));
    return Exit::kOk;
  }

 private:
  std::string shell_;
};

[[maybe_unused]] const bool kRegistered = Register(
    {"completion", "Print a script with which a shell completes commands",
     "source <(urlsieve completion bash)"},
    std::make_unique<Completion>());

}  // namespace
}  // namespace urlsieve::cli::help
