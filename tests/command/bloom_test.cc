#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "support/files.h"
#include "support/shell.h"

namespace urlsieve::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

class BloomTest : public ::testing::Test {
 protected:
  BloomTest() {
    folder_.Write("present", ReadFile(SourcePath("corpus/presentfile.txt")));
    folder_.Write("absent", ReadFile(SourcePath("corpus/absentfile.txt")));
  }

  // Standard output, of a script that must succeed and warn of nothing.
  std::string Run(const std::string& script) const {
    const Outcome outcome = Shell(folder_, "set -eo pipefail; " + script);
    EXPECT_EQ(outcome.exit_code, 0) << script;
    EXPECT_EQ(outcome.err, "") << script;
    return outcome.out;
  }

  json Trial(const std::string& options) const {
    return json::parse(
        Run("urlsieve bloom trial --json --present-file-name present "
            "--absent-file-name absent " +
            options));
  }

  TempDir folder_;
};

TEST_F(BloomTest, BuildsAndQueriesEachKind) {
  for (const std::string kind : {"classic", "sliced", "scalable", "ribbon"}) {
    const json report = json::parse(Run(
        "gzip <present | urlsieve bloom build - -o f --json --kind " + kind));
    EXPECT_EQ(report["kind"], kind);
    Run("urlsieve bloom query f present | cmp - present");
    Run("cmp f " + SourcePath("corpus/format-v1/" + kind + ".filter"));
  }
}

TEST_F(BloomTest, TakesLinesAsTheyAreAndPrintsThemSafely) {
  using std::string_literals::operator""s;
  folder_.Write("keys", " a \n#b\n\"c\",D\r\n\n\x80\0\x1B[2J\te\n"s);
  Run("urlsieve bloom build keys -o f --error 1e-9");
  EXPECT_EQ(Run("urlsieve bloom query f <keys"),
            " a \n#b\n\"c\",D\n%80%00%1B[2J%09e\n");
  EXPECT_EQ(Run("printf 'a\\nb\\nc\\n\"c\",d\\n' | urlsieve bloom query f"),
            "");
  EXPECT_EQ(Run("echo '\"c\",D' | urlsieve bloom query f --json"),
            "{\"key\":\"\\\"c\\\",D\"}\n");

  folder_.Write("raw", "\xFF\xFEz\n \nx\ry\n");
  Run("urlsieve bloom build raw -o f --raw");
  EXPECT_EQ(Run("urlsieve bloom query f raw --raw"), "%FF%FEz\n \nx%0Dy\n");
}

TEST_F(BloomTest, ReadsAColumn) {
  folder_.Write("t.csv", "name;SHA1\nx.exe;aa11\ny.exe;\n\"z;.exe\";bb22\n");
  Run("urlsieve bloom build t.csv --column sha1 -o f --error 1e-9");
  EXPECT_EQ(Run("printf 'aa11\\nSHA1\\nx.exe\\nbb22' | urlsieve bloom query f"),
            "aa11\nbb22\n");
}

TEST_F(BloomTest, AddsKeysAndSaysWhenTheFilterIsPastItsCapacity) {
  Run("urlsieve bloom build present -o f && urlsieve bloom add f present");
  const Outcome outcome = Shell(folder_, "urlsieve bloom add f absent");
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.err, HasSubstr("past its capacity of 1,000 keys"));
  EXPECT_EQ(Run("cat present absent | urlsieve bloom query f | wc -l"),
            "3000\n");
}

TEST_F(BloomTest, LosesNoKeyToAddsAtTheSameTime) {
  Run("urlsieve bloom build present -o f --kind scalable; "
      "for i in 1 2 3 4 5 6; do "
      "  (sleep 0.1; seq ${i}0000 ${i}0999) | urlsieve bloom add f - & "
      "done; wait");
  EXPECT_EQ(Run("for i in 1 2 3 4 5 6; do seq ${i}0000 ${i}0999; done | "
                "urlsieve bloom query f | wc -l"),
            "6000\n");
}

// The digest is of the file that Python's mmh3 and bitarray make of these keys.
TEST_F(BloomTest, WritesTheBitFileThatPythonDoes) {
  Run("(seq -f host-%g.example 20000; printf 'a\\nab\\nabc\\nbücher.example') "
      ">keys; urlsieve bloom build keys --bit-file -o bits");
  EXPECT_EQ(
      Run("sha256sum <bits"),
      "68c0dfee5de08195eb6bff2eeea8f507697f6ee336a1f81e9dafc55eee821b13  -\n");
  EXPECT_EQ(Run("urlsieve bloom query --bit-file bits keys | wc -l"),
            "20004\n");
}

TEST_F(BloomTest, ReadsAStoredBitFile) {
  SKIP_WITHOUT_TEST_DATA();
  const auto passed =
      SplitLines(Run("urlsieve bloom query --bit-file " +
                     DataPath("bitfile/bloom_filter.txt") + " --column 2 " +
                     DataPath("bitfile/top2m.csv")));
  ASSERT_EQ(passed.size(), 306U);
  const auto rows = ReadLines(DataPath("bitfile/top2m.csv"));
  for (size_t i = 0; i < 200; ++i) {
    EXPECT_THAT(rows[800 + i], HasSubstr("," + passed[106 + i]));
  }
}

TEST_F(BloomTest, RunsATrial) {
  const json fixed = Trial("");
  EXPECT_EQ(fixed["bits"], 28'756);
  EXPECT_EQ(fixed["misses"], 0);
  EXPECT_EQ(fixed["accesses_avoided"], 2000);

  const json scalable = Trial("--initial-capacity 100");
  EXPECT_EQ(scalable["stages"], 4);
  EXPECT_EQ(scalable["false_positives"], 7);
  EXPECT_NEAR(scalable["expected_false_positives"].get<double>(), 5.16, 0.01);
  EXPECT_EQ(scalable["accesses_avoided"], 1993);

  Run("head -5 present >>absent");
  const json overlapping = Trial("");
  EXPECT_EQ(overlapping["keys_in_both_files"], 5);
  EXPECT_EQ(overlapping["false_positives"], 0);
}

TEST_F(BloomTest, NamesTheCauseOfAnErrorAndLeavesFilesAlone) {
  Run("urlsieve bloom build present -o f --kind ribbon; cp f before; "
      "head -c 100 f >short; head -c 3000000 /dev/zero | tr '\\0' x >long");
  const std::pair<std::string, std::string> cases[] = {
      {"build present -o f --error 0", "above 0 and below 1, not 0"},
      {"build present -o f --error 1.5 --kind ribbon", "below 1, not 1.5"},
      {"build present -o f --bits 0", "from 1 to 2147483648 bits, not 0"},
      {"build present -o f --bits 99999999999", "bits, not 99999999999"},
      {"build present -o f --capacity 0 --bits 8", "at least 1 key"},
      {"build present -o f --initial-capacity 0", "at least 1 key"},
      {"build present -o f --capacity 999999999999", "more than the limit"},
      {"build present -o f --bits 8 --error 0.1", "excludes"},
      {"build present -o f --hashes 3", "--hashes needs --bits"},
      {"build present -o f --kind scalable --bits 8", "--bits does not apply"},
      {"build present -o f --kind sliced --bit-file", "to a sliced filter"},
      {"build present -o f --bit-file --bits 12", "multiple of 8"},
      {"build present -o ./present", "would be lost"},
      {"build nowhere -o f", "nowhere: No such file"},
      {"build long -o f", "long: key 1 is longer than the limit"},
      {"add f present", "f: a ribbon filter takes no more keys"},
      {"add nowhere present", "nowhere: No such file"},
      {"query present f", "present: not a saved urlsieve filter"},
      {"query short present", "short: the filter is truncated"},
      {"query --bit-file f present", "f: not a bit file"},
      {"query f present >/dev/full", "No space left"},
      {"trial --present-file-name present --absent-file-name present",
       "has no absent keys"},
  };
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = Shell(folder_, "urlsieve bloom " + arguments);
    EXPECT_EQ(outcome.exit_code, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << arguments;
  }
  Run("cmp f before");
}

}  // namespace
}  // namespace urlsieve::testing
