#include <gmock/gmock.h>

#include "support/files.h"
#include "support/shell.h"

namespace urlsieve::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class Help : public ::testing::Test {
 protected:
  Outcome Run(const std::string& script) const {
    return Shell(folder_, script);
  }

  TempDir folder_;
};

TEST_F(Help, DescribesEachCommandInTwoWays) {
  const auto commands = SplitLines(
      Run("urlsieve --help | sed -nE 's/^  ([a-z]+) .*/\\1/p'; echo bloom add")
          .out);
  EXPECT_EQ(commands.size(), 21);
  for (const std::string& command : commands) {
    const Outcome outcome = Run("urlsieve help " + command);
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_EQ(outcome.out, Run("urlsieve " + command + " --help").out);
    EXPECT_THAT(outcome.out,
                AllOf(ContainsRegex("Example:\n.*urlsieve " + command),
                      Not(ContainsRegex("TEXT|REQUIRED"))));
  }
  EXPECT_THAT(
      Run("urlsieve help publish").out,
      HasSubstr("urlsieve publish [OPTIONS] --key NAME.key DB FOLDER\n"));
  EXPECT_THAT(Run("urlsieve help").out,
              HasSubstr("Answer other programs:\n  serve "));
}

TEST_F(Help, SuggestsTheNearestCommand) {
  const std::pair<std::string, std::string> cases[] = {
      {"chekc --help", "did you mean `urlsieve check`?"},
      {"help updat", "did you mean `urlsieve update`?"},
      {"bloom biuld x", "did you mean `urlsieve bloom build`?"},
      {"frobnicate", "frobnicate is not a command; see `urlsieve help`"},
      {"bloom", "Usage: urlsieve bloom COMMAND"},
      {"", "Usage: urlsieve COMMAND"}};
  for (const auto& [words, message] : cases) {
    const Outcome outcome = Run("urlsieve " + words);
    EXPECT_EQ(outcome.exit_code, 2) << words;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(Help, NoOutputIsAFileNamedForStandardOutput) {
  for (const std::string words :
       {"compile list -o -", "compile list -o db --rejects -",
        "bloom build list -o -", "keygen -o -", "init -c -",
        "tune -d db --svg -", "squid --block list --metrics -",
        "publish db - --key k"}) {
    const Outcome outcome = Run("echo a.example >list; urlsieve " + words);
    EXPECT_EQ(outcome.exit_code, 2) << words;
    EXPECT_THAT(outcome.err, HasSubstr("cannot be standard output")) << words;
  }
  EXPECT_EQ(Run("ls").out, "list\n");
}

TEST_F(Help, EveryCommandTakesItsDatabaseAsCheckDoes) {
  EXPECT_EQ(
      Run("echo a.example | urlsieve compile - -o db >/dev/null && urlsieve "
          "inspect -d db >/dev/null && urlsieve export -d db --format domains")
          .out,
      "a.example\n");
}

constexpr std::pair<const char*, const char*> kCompletions[] = {
    {"ch", "check"},
    {"help hu", "hunt"},
    {"bloom q", "query"},
    {"check -d x --prel", "--preload"},
    {"bloom build --ki", "--kind"},
    {"export --format rp", "rpz"},
    {"completion z", "zsh"}};

TEST_F(Help, BashCompletes) {
  for (const auto& [typed, word] : kCompletions) {
    EXPECT_EQ(
        Run(std::string(
                "source <(urlsieve completion bash); COMP_WORDS=(urlsieve ") +
            typed + R"sh()
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _urlsieve; echo -n "${COMPREPLY[*]}")sh")
            .out,
        word);
  }
}

TEST_F(Help, ZshCompletes) {
  if (Run("command -v zsh").exit_code != 0)
    GTEST_SKIP() << "zsh is not installed";
  // Types into a shell on a terminal, in which the command only prints its
  // words.
  folder_.Write("type.zsh", R"(zmodload zsh/zpty
      zpty shell zsh -f -i
      zpty -w shell 'autoload compinit; compinit -D -u; source <(urlsieve completion zsh)'
      zpty -w shell 'urlsieve() { print -r -- $@[-1] >>completed }'
      for typed; zpty -w shell "urlsieve $typed"$'\t'
      zpty -w shell exit
      zpty -r shell >/dev/null)");
  std::string script = "zsh -f type.zsh";
  std::string words;
  for (const auto& [typed, word] : kCompletions) {
    script.append(" '").append(typed) += "'";
    words.append(word) += "\n";
  }
  EXPECT_EQ(Run(script + "; cat completed").out, words);
}

}  // namespace
}  // namespace urlsieve::testing
