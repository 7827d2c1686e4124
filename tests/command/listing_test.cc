// Listings, roles and safe defaults, through each command.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "absl/strings/str_join.h"
#include "support/databases.h"
#include "support/shell.h"

namespace urlsieve::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

class Roles : public ::testing::Test {
 protected:
  Roles() {
    folder_.Write(
        "threats.csv",
        "url,threat,reference,first_seen,expires\n"
        "bad.test,info stealer,https://feed.example/1,2026-01-02,2099-01-01\n");
    folder_.Write("weak", "bad.test/kit\nodd.test\n");
    folder_.Write("big",
                  "bit.ly\n" + absl::StrJoin(Names("n", 100), "\n") + "\n");
    folder_.Write("ours", "test\n*.test\n");
    EXPECT_EQ(
        Run("urlsieve compile threats.csv big --log weak -o db").exit_code, 0);
  }

  Outcome Run(const std::string& script, std::string_view input = "") {
    return Shell(folder_, script, input);
  }

  const std::string details_ =
      " threat=\"info stealer\" reference=https://feed.example/1 "
      "first_seen=2026-01-02T00:00:00Z expires=2099-01-01T00:00:00Z";
  TempDir folder_;
};

TEST_F(Roles, JsonHasEveryListing) {
  EXPECT_EQ(
      json::parse(
          Run("urlsieve check -d db --json bad.test/kit").out)["listings"],
      json::parse(R"([
    {"rule": "bad.test/kit", "feed": "weak", "action": "log", "threat": null,
     "reference": null, "first_seen": null, "expires": null},
    {"rule": "bad.test", "feed": "threats.csv", "action": "block",
     "threat": "info stealer", "reference": "https://feed.example/1",
     "first_seen": "2026-01-02T00:00:00Z", "expires": "2099-01-01T00:00:00Z"}])"));
}

TEST_F(Roles, DetailsReachExplainDiffExportAndSquid) {
  EXPECT_THAT(Run("urlsieve explain -d db bad.test").out,
              HasSubstr("bad.test  [threats.csv]" + details_));
  EXPECT_THAT(
      Run("urlsieve export db --format rules").out,
      HasSubstr(
          "bad.test\tthreat=info%20stealer\treference=https://feed.example/1\t"
          "first_seen=2026-01-02T00:00:00Z\texpires=2099-01-01T00:00:00Z\n"));
  EXPECT_EQ(
      Run("echo url,threat > threats.csv; echo bad.test,worm >> threats.csv;"
          "urlsieve compile threats.csv big --log weak -o old > log; urlsieve "
          "diff old db")
          .out,
      "threats.csv: 0 added, 0 removed, 1 changed\n~ bad.test" + details_ +
          "\n");
  const std::string replies =
      Run("urlsieve squid -d db", "bad.test/kit\nodd.test\nbit.ly\n").out;
  EXPECT_THAT(
      replies,
      HasSubstr("%3B%20log%20bad.test/kit%20%28weak%29%3B%20block%20bad.test%20"
                "%28threats.csv%29%20threat%3D%22info%20stealer%22"));
  EXPECT_THAT(replies, HasSubstr("\nERR log=flagged%20odd.test%20%28weak%29\n"
                                 "ERR "
                                 "log=allowed%20bit.ly%20%28big%29:%20held%"
                                 "20back:%20a%20major%20site\n"));
}

TEST_F(Roles, AFlaggedUrlExitsAsACleanOneDoes) {
  for (const std::string source : {"-d db", "--log weak"}) {
    const Outcome checked = Run("urlsieve check --stats odd.test " + source);
    EXPECT_EQ(checked.out, "flagged\todd.test\todd.test\tweak\n");
    EXPECT_THAT(checked.err, HasSubstr("flagged          1\n"));
    EXPECT_EQ(checked.exit_code, 0);
    const Outcome scanned =
        Run("urlsieve scan - " + source, "see http://odd.test/");
    EXPECT_THAT(scanned.out, HasSubstr("flagged\thttp://odd.test/"));
    EXPECT_THAT(scanned.err, HasSubstr("1 flagged"));
    EXPECT_EQ(scanned.exit_code, 0);
  }
}

TEST_F(Roles, CompileNamesTheOptionThatRestoresARule) {
  EXPECT_THAT(Run("urlsieve compile big -o one").out,
              HasSubstr("  1 rule held back; --trust big restores it:\n"
                        "    bit.ly (line 1), held back: a major site\n"));
  EXPECT_EQ(Run("urlsieve check -d one bit.ly").out,
            "allowed\tbit.ly\tbit.ly\tbig (held back: a major site)\n");
  EXPECT_EQ(
      json::parse(Run("urlsieve check -d one --json bit.ly").out)["reason"],
      "held back: a major site");
  for (const std::string feeds : {"--trust big", "big --trust ./big"}) {
    EXPECT_THAT(Run("urlsieve compile -o one " + feeds).out,
                Not(HasSubstr("held back")));
    EXPECT_EQ(Run("urlsieve check -d one bit.ly").out,
              "blocked\tbit.ly\tbit.ly\tbig\n");
  }
  EXPECT_EQ(Run("urlsieve check -d db --block big bit.ly").exit_code, 1);
  EXPECT_EQ(Run("urlsieve check --trust big bit.ly").exit_code, 1);
  EXPECT_THAT(Run("urlsieve check --log big --trust big bit.ly").out,
              HasSubstr("flagged"));
}

TEST_F(Roles, AFeedThatAGlobNamesKeepsTheRoleThatItIsGiven) {
  EXPECT_EQ(Run("urlsieve compile w* --log weak -o one > log; urlsieve check "
                "-d one odd.test")
                .out,
            "flagged\todd.test\todd.test\tweak\n");
  EXPECT_THAT(Run("urlsieve compile big --log weak --allow weak -o two").err,
              HasSubstr("weak: a feed has one role"));
  EXPECT_EQ(Run("urlsieve check -d db --protect ours bad.test/kit").out,
            "allowed\tbad.test/kit\t*.test\tours\n");
}

TEST_F(Roles, InspectGivesEachFeedsFacts) {
  const std::string text = Run("urlsieve inspect db").out;
  EXPECT_THAT(
      text,
      HasSubstr(
          "big: 101 rules, 101 in no other feed; block, plain, 1 held back\n"));
  EXPECT_THAT(text, HasSubstr("weak: 2 rules, 2 in no other feed; log, plain, "
                              "trusted\n"));
  EXPECT_THAT(text,
              ::testing::ContainsRegex("suffixes 20[0-9-]{8} [0-9a-f]{8}\n"));
}

}  // namespace
}  // namespace urlsieve::testing
