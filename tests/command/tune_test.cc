#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "support/files.h"
#include "support/shell.h"

namespace urlsieve::testing {
namespace {

using nlohmann::json;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class TuneTest : public ::testing::Test {
 protected:
  // The traffic has 100 listed URLs, 4,900 others and a line of junk.
  void SetUp() override {
    ASSERT_EQ(Run("seq -f site%g.example 2000 >list && "
                  "seq -f 'http://site%g.example/<b>' 1901 6900 >traffic && "
                  "echo mailto:x >>traffic && urlsieve compile list -o db")
                  .exit_code,
              0);
  }

  Outcome Run(const std::string& script) const {
    return Shell(folder_, script);
  }

  TempDir folder_;
};

TEST_F(TuneTest, EachRowIsWhatSuchADatabaseCounts) {
  const auto rows =
      SplitLines(Run("urlsieve tune -d db -i traffic --json").out);
  ASSERT_EQ(rows.size(), 16U);
  int current = 0;
  for (const std::string& line : rows) {
    const json row = json::parse(line);
    const Outcome check =
        Run("urlsieve compile list -o sized >/dev/null 2>&1 --filter " +
            row["filter"].get<std::string>() + " --bits " + row["bits"].dump() +
            " && urlsieve check -d sized -i traffic --stats --json");
    const json counters = json::parse(SplitLines(check.err).back());
    EXPECT_EQ(row["urls"], 5000);
    EXPECT_EQ(row["accesses_avoided"], counters["accesses_avoided"]) << line;
    EXPECT_EQ(row["false_positives"], counters["false_positives"]) << line;
    current += row["current"].get<bool>();
  }
  EXPECT_EQ(current, 1);
  EXPECT_GT(json::parse(rows[0])["false_positives"], 3000);
}

TEST_F(TuneTest, PrintsATableAndAdviceAndDrawsAChart) {
  const Outcome outcome = Run("urlsieve tune -d db --svg chart.svg <traffic");
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.out, ContainsRegex("\nbloom +4,000 .* #{20}\n"));
  EXPECT_THAT(outcome.out,
              ContainsRegex("\nbloom\\* +5,000,000 .* 4,900 +98.00% +0\n"));
  EXPECT_THAT(outcome.out, HasSubstr("compile --filter ribbon --bits 24000\n"));
  const std::string svg = ReadFile(folder_.Path("chart.svg"));
  EXPECT_THAT(svg, HasSubstr("tried on 5,000 URLs"));
  EXPECT_THAT(svg, Not(ContainsRegex("nan|inf|site|<b>")));
  EXPECT_EQ(Run("grep -c '<polyline' chart.svg").out, "4\n");
}

TEST_F(TuneTest, NamesTheCauseOfAnError) {
  const std::pair<std::string, std::string> cases[] = {
      {"-d list -i traffic", "list: not a"},
      {"-d db -i nowhere", "nowhere: No such file"},
      {"-d db </dev/null", "no web URL"},
      {"-d db -i traffic --svg db", "would be lost"},
      {"-d db -i traffic --svg traffic", "would be lost"},
      {"-d db -i traffic --svg nowhere/chart.svg", "No such file"},
  };
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = Run("urlsieve tune " + arguments);
    EXPECT_EQ(outcome.exit_code, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << arguments;
  }
}

}  // namespace
}  // namespace urlsieve::testing
