// The commands that screen and describe, as a user runs them.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/databases.h"
#include "support/shell.h"

namespace urlsieve::testing {
namespace {

using nlohmann::json;

using ::testing::HasSubstr;
using ::testing::StartsWith;

class Screening : public ::testing::Test {
 protected:
  Screening() {
    folder_.Write("db", DatabaseBytes({"bad.example", "files.example/a.exe"},
                                      {"ok.bad.example"}));
  }

  Outcome Run(const std::string& script, std::string_view input = "") {
    return Shell(folder_, script, input);
  }

  TempDir folder_;
};

TEST_F(Screening, AnswersEachUrlInOrder) {
  const std::string answers =
      "blocked\tx.bad.example\tbad.example\tblock\n"
      "invalid\tmailto:x\t\t\n"
      "allowed\tok.bad.example\tok.bad.example\tallow\n"
      "clean\t[2001:db8::1]\t\t\n";
  const std::string lines =
      "x.bad.example\r\n\nmailto:x\nok.bad.example\n[2001:db8::1]";
  folder_.Write("table",
                "id;URL\n1;x.bad.example\n2;mailto:x\n3;ok.bad.example\n4;["
                "2001:db8::1]\n");
  EXPECT_EQ(Run("urlsieve check -d db x.bad.example mailto:x ok.bad.example "
                "'[2001:db8::1]'")
                .out,
            answers);
  EXPECT_EQ(Run("urlsieve check -d db", lines).out, answers);
  EXPECT_EQ(Run("gzip table; urlsieve check -d db -i table.gz").out, answers);
  EXPECT_EQ(Run("urlsieve check -d db --hits", lines).out,
            answers.substr(0, answers.find("clean")));
}

TEST_F(Screening, AnswersALineBeforeTheNextArrives) {
  EXPECT_EQ(Run(R"(coproc urlsieve check -d db
                   echo a.example >&"${COPROC[1]}"
                   read -rt 60 verdict _ <&"${COPROC[0]}"; echo "$verdict")")
                .out,
            "clean\n");
}

TEST_F(Screening, ExitsAsClamscanDoes) {
  const std::vector<std::pair<std::string, int>> examples = {
      {"check -d db a.example ok.bad.example", 0},
      {"check -d db mailto:x bad.example", 1},
      {"check -d db mailto:x a.example", 2},
      {"check -d db --filter-only bad.example", 2},
      {"check -d missing a.example", 2},
      {"check -d db -i missing", 2},
      {"check a.example", 2},
      {"check -d db --no-such-option", 2},
      {"check -d db bad.example >/dev/full", 2},
      {"canon a.example >/dev/full", 2},
      {"canon mailto:x", 0},
      {"", 2}};
  for (const auto& [arguments, code] : examples) {
    EXPECT_EQ(Run("urlsieve " + arguments).exit_code, code) << arguments;
  }
}

TEST_F(Screening, LaysListsOverTheDatabaseOrUsesThemAlone) {
  folder_.Write("more.csv", "1,more.example\n");
  folder_.Write("mine.txt", "bad.example\n");
  folder_.Write("empty.txt", "");
  EXPECT_EQ(Run("urlsieve check -d db --block more.csv --allow mine.txt "
                "--allow empty.txt "
                "more.example bad.example files.example/a.exe | cut -f1")
                .out,
            "blocked\nallowed\nblocked\n");
  EXPECT_EQ(
      Run("urlsieve check --block more.csv more.example bad.example | cut -f1")
          .out,
      "blocked\nclean\n");
  EXPECT_EQ(Run("urlsieve check --block empty.txt bad.example").exit_code, 2);
}

TEST_F(Screening, KeepsHostileTextInItsField) {
  const std::string url =
      R"($'=bad.example/\t\nclean\e[2J\xff\xe2\x80\xae"\xc3\xa9')";
  EXPECT_EQ(
      Run("urlsieve check -d db " + url).out,
      "clean\t%3Dbad.example/%09%0Aclean%1B[2J%FF%E2%80%AE\"\u00E9\t\t\n");
  const Outcome outcome = Run("urlsieve check -d db --json --stats " + url);
  ASSERT_EQ(SplitLines(outcome.out).size(), 1);
  EXPECT_EQ(
      json::parse(outcome.out)["url"],
      "=bad.example/\t\nclean\x1B[2J\uFFFD\u202E\"\u00E9");  // NOLINT(misc-misleading-bidirectional)
  EXPECT_EQ(json::parse(outcome.err)["accesses_avoided"], 1);
  EXPECT_THAT(Run(R"(urlsieve inspect $'a\nb\e')").err,
              StartsWith("urlsieve: a%0Ab%1B: "));
}

TEST_F(Screening, AnswersTheLineAfterAnEndlessOne) {
  const Outcome outcome = Run(
      R"({ head -c 30000000 /dev/zero | tr '\0' a; printf '\nbad.example\n'; } |
                                 urlsieve check -d db --json | cut -c-21)");
  EXPECT_EQ(outcome.out,
            "{\"verdict\":\"invalid\",\n{\"verdict\":\"blocked\",\n");
}

TEST_F(Screening, CanonPrintsAFormOrInvalid) {
  EXPECT_EQ(
      Run("urlsieve canon", "HTTP://A.example:80/b/../%63\nmailto:x\n").out,
      "http://a.example/c\ninvalid\n");
  EXPECT_EQ(json::parse(Run("urlsieve canon --json mailto:x").out)["cause"],
            "not a web scheme");
}

TEST_F(Screening, ExplainShowsKeysRulesAndTheVerdict) {
  EXPECT_EQ(Run("urlsieve explain -d db OK.bad.example/x").out,
            "canonical  http://ok.bad.example/x\n"
            "  key        maybe    bad.example\n"
            "  key        skipped  bad.example/x\n"
            "  key        skipped  bad.example/x?\n"
            "  key        skipped  ok.bad.example\n"
            "  key        skipped  ok.bad.example/x\n"
            "  key        skipped  ok.bad.example/x?\n"
            "  allow      ok.bad.example  [allow]\n"
            "  block      bad.example  [block]  overridden\n"
            "verdict    allowed by ok.bad.example  [allow]\n");
  const json told =
      json::parse(Run("urlsieve explain -d db --json "
                      "'www.google.com/url?q=http://files.example/A.exe'")
                      .out);
  EXPECT_EQ(told["verdict"], "blocked");
  EXPECT_EQ(told["layers"][1]["keys"][0],
            json({{"key", "files.example"}, {"filter", "absent"}}));
  EXPECT_EQ(told["layers"][1]["matches"][0]["rule"], "files.example/a.exe");
}

TEST_F(Screening, InspectCountsAndVerifies) {
  const json info = json::parse(Run("urlsieve inspect db --json --verify").out);
  EXPECT_EQ(info["block_rules"], 2);
  EXPECT_EQ(info["allow_rules"], 1);
  EXPECT_EQ(info["filter"]["bytes"], 128);

  std::string bytes = ReadFile(folder_.Path("db"));
  bytes.back() ^= 1;
  folder_.Write("db", bytes);
  EXPECT_THAT(Run("urlsieve inspect db").out,
              HasSubstr("2 block, 0 log, 1 allow"));
  EXPECT_THAT(Run("urlsieve inspect db --verify").err,
              HasSubstr("db: the database is damaged"));
  const Outcome outcome = Run("urlsieve check -d db bad.example");
  EXPECT_THAT(outcome.out, StartsWith("maybe\t"));
  EXPECT_THAT(outcome.err, HasSubstr("db: the database is damaged"));
}

TEST_F(Screening, AStoredBitFilePassesItsPublishedShare) {
  SKIP_WITHOUT_TEST_DATA();
  const Outcome outcome = Run("urlsieve check --json --stats --bit-file " +
                              DataPath("bitfile/bloom_filter.txt") + " -i " +
                              DataPath("bitfile/top2m.csv"));
  EXPECT_EQ(json::parse(outcome.err)["maybe"], 313);
  EXPECT_EQ(json::parse(outcome.err)["accesses_avoided"], 687);
}

TEST_F(Screening, TheDemoGivesWhatTheReadmeShows) {
  const Outcome outcome = Run("corpus=" + SourcePath("corpus") + R"(
      urlsieve compile $corpus/blocklist.csv --allow $corpus/allowlist.txt -o demo &>/dev/null
      urlsieve check -d demo -i $corpus/traffic.txt --hits --stats)");
  const std::string readme = ReadFile(SourcePath("README.md"));
  const size_t start = readme.find("```text\n") + 8;
  const Entries shown =
      SplitLines(readme.substr(start, readme.find("```", start) - start));
  EXPECT_GT(shown.size(), 4);
  EXPECT_THAT(SplitLines(outcome.out + outcome.err),
              ::testing::IsSupersetOf(shown));
}

TEST_F(Screening, TheClassicExperimentFollowsTheory) {
  const json counters = json::parse(
      Run(SourcePath("corpus/classic-experiment") +
          R"( 2>&1 | tail -11 | sed -E 's/(\w+) +(.*)/"\1":\2/' | paste -sd, | sed 's/.*/{&}/')")
          .out);
  EXPECT_EQ(counters["blocked"], 200);
  EXPECT_EQ(counters["clean"], 800);
  EXPECT_NEAR(counters.value("false_positives", 0), 110, 30);
}

}  // namespace
}  // namespace urlsieve::testing
