// Listings, roles, expiry and patterns, by example.
#include <gmock/gmock.h>

#include <ctime>
#include <thread>

#include "support/databases.h"
#include "support/files.h"
#include "support/status.h"
#include "urlsieve/compiler.h"
#include "urlsieve/screener.h"

namespace urlsieve::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Listings : public ::testing::Test {
 protected:
  void Add(const std::string& entry, const FeedOptions& feed,
           const Details& details = {}) {
    EXPECT_OK(compiler_.AddRule(entry, feed, details));
  }
  Screener Open() {
    return Screener(Must(std::move(compiler_).Build()).database);
  }

  Compiler compiler_;
};

TEST_F(Listings, AllThatMatchAreGivenAndThoseThatStandComeFirst) {
  const Details stealer{"stealer", "https://feed.example/1", 1'700'000'000, 0};
  Add("a.test", {.name = "malware"}, stealer);
  Add("x.a.test/kit", {.log = true, .name = "weak"});
  Add("x.a.test", {.name = "own"});
  ASSERT_OK(compiler_.AddText("||b.test^\n@@||x.a.test^\n", {.name = "own"}));
  const Result result = Open().Check("x.a.test/kit/1");
  EXPECT_EQ(Describe(result), "blocked a.test malware");
  EXPECT_THAT(
      result.listings,
      ElementsAre(Listing{"x.a.test/kit", "weak", RuleKind::kLog},
                  Listing{"a.test", "malware", RuleKind::kBlock, stealer},
                  Listing{"x.a.test", "own", RuleKind::kBlock, {}, true}));
}

TEST_F(Listings, ALineThatEndsInSeparatorsIsListedBothWays) {
  ASSERT_OK(
      compiler_.AddText("http://a.test/x?e=,,\nhttp://b.test/\nc.test\n"));
  const Screener screener = Open();
  EXPECT_EQ(screener.Check("a.test/x?e=,,").verdict, Verdict::kBlocked);
  EXPECT_EQ(screener.Check("a.test/x?e=").verdict, Verdict::kBlocked);
}

TEST_F(Listings, ALogFeedFlagsAndAProtectFeedOverridesAll) {
  Add("a.test", {.log = true, .name = "watch"});
  Add("x.b.test/a.exe", {.name = "bad"});
  Add("x.c.test/a.exe", {.name = "bad"});
  Add("b.test", {.protect = true, .name = "ours"});
  Add("c.test", {.allow = true, .name = "top"});
  const Screener screener = Open();
  EXPECT_EQ(Describe(screener.Check("a.test")), "flagged a.test watch");
  EXPECT_EQ(Describe(screener.Check("x.b.test/a.exe")), "allowed b.test ours");
  EXPECT_EQ(Describe(screener.Check("x.c.test/a.exe")),
            "blocked x.c.test/a.exe bad");
  EXPECT_EQ(screener.counters().flagged, 1);
  EXPECT_EQ(screener.counters().urls, 3);
  EXPECT_EQ(
      Describe(screener.Check("https://www.google.com/url?q=http://a.test/")),
      "flagged a.test watch");
  EXPECT_THAT(
      ErrorOf(Compiler().AddRule("a.test", {.allow = true, .log = true})),
      HasSubstr("one role"));
}

TEST_F(Listings, AnAdblockExceptionYieldsOnlyToAnImportantFilter) {
  ASSERT_OK(compiler_.AddText(
      "||x.a.test/kit^\n||y.a.test^$important\n@@||a.test^\n"));
  const Screener screener = Open();
  EXPECT_EQ(Describe(screener.Check("x.a.test/kit")), "allowed a.test memory");
  EXPECT_EQ(Describe(screener.Check("y.a.test")), "blocked y.a.test memory");
}

TEST_F(Listings, AnExpiryTakesEffectInAnOpenDatabase) {
  const std::time_t end = std::time(nullptr) + 2;
  const Entries entries = {"a.test", "192.0.2.0/24", "b.test/x*", "*/kit"};
  for (const std::string& entry : entries) Add(entry, {}, {.expires = end});
  Add("c.test", {});
  Add("c.test", {.allow = true}, {.expires = end});
  const Screener screener = Open();
  const auto verdicts = [&screener] {
    std::string all;
    for (const char* url :
         {"a.test", "192.0.2.1", "b.test/xy", "d.test/kit", "c.test"}) {
      all.append(VerdictName(screener.Check(url).verdict)) += ' ';
    }
    return all;
  };
  const std::string before = verdicts();
  if (std::time(nullptr) < end) {
    EXPECT_EQ(before, "blocked blocked blocked blocked allowed ");
  }
  while (std::time(nullptr) < end)
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_EQ(verdicts(), "clean clean clean clean blocked ");
}

TEST_F(Listings, OfAFeedsRepeatsTheLongestLastingStays) {
  Add("a.test", {}, {"old", "", 100, 200});
  Add("a.test", {}, {"new", "", 150, INT32_MAX});
  Add("a.test", {.name = "other"});
  const Screener screener = Open();
  EXPECT_THAT(screener.Check("a.test").listings,
              ElementsAre(Listing{"a.test",
                                  "memory",
                                  RuleKind::kBlock,
                                  {"new", "", 100, INT32_MAX}},
                          Listing{"a.test", "other"}));
  EXPECT_EQ(screener.database()->info().block_rules, 1);
}

TEST_F(Listings, DetailsAndPatternsOnSitesStayOnDisk) {
  const Entries names = Names("bad", 5000);
  for (const std::string& name : names) {
    Add(name + "/*/a.exe", {}, {"threat", std::string(500, 'r'), 1, 0});
  }
  const TempDir folder;
  Must(std::move(compiler_).Write(folder.Path("db")));
  const Screener screener = Must(Screener::Open(folder.Path("db")));
  const DatabaseInfo info = screener.database()->info();
  EXPECT_GT(info.file_bytes, info.memory_bytes + 5000 * 450);
  for (const std::string& name : Names("ok", 5000))
    screener.Check(name + "/x/a.exe");
  EXPECT_EQ(screener.counters().disk_accesses, 0);
  EXPECT_EQ(Describe(screener.Check("bad7.example/x/a.exe")),
            "blocked bad7.example/*/a.exe memory");
}

// Matching these by backtracking would never end.
TEST_F(Listings, HostilePatternsAndUrlsGetTheirVerdict) {
  std::string stars;
  for (int i = 0; i < 500; ++i) stars += "a*";
  Add("a.test/" + stars + "b", {});
  Add("*/" + stars + "c", {});
  Add("/(a+)+(a|aa)*d$/", {});
  const Screener screener = Open();
  const std::string url = "a.test/" + std::string(2'000'000, 'a');
  EXPECT_EQ(Describe(screener.Check(url)), "clean");
  for (const char* end : {"b", "c", "d"}) {
    EXPECT_EQ(screener.Check(url + end).verdict, Verdict::kBlocked) << end;
  }
}

TEST_F(Listings, TooMuchWorkOnPatternsIsMaybeAndTooManyAreRefused) {
  for (const std::string& name : Names("a.test/*/", 1000)) Add(name, {});
  const Result result = Open().Check("a.test/" + std::string(2'000'000, 'a'));
  EXPECT_EQ(result.verdict, Verdict::kMaybe);
  EXPECT_THAT(ErrorOf(result.cause), HasSubstr("limit of work on patterns"));

  compiler_ = Compiler();
  for (const std::string& name : Names("a.test/*/", 30'000)) Add(name, {});
  EXPECT_THAT(ErrorOf(std::move(compiler_).Build()),
              HasSubstr("a.test: its listings, with the patterns that start "
                        "so, are past the limit of 512 KiB"));
}

}  // namespace
}  // namespace urlsieve::testing
