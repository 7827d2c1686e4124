#include <gmock/gmock.h>

#include <sstream>

#include "absl/strings/str_join.h"
#include "support/databases.h"
#include "support/files.h"
#include "support/status.h"
#include "urlsieve/compiler.h"
#include "urlsieve/screener.h"
#include "urlsieve/url.h"

namespace urlsieve::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;

// Too long to have been typed.
std::string Published(const std::string& lines) {
  return lines + "\n" + absl::StrJoin(Names("padding", 100), "\n") + "\n";
}

absl::StatusOr<Compiled> Compile(const std::string& text,
                                 const FeedOptions& feed = {}) {
  Compiler compiler({.filter = {.bits = 4096}});
  compiler.AddText(text, feed).IgnoreError();
  return std::move(compiler).Build();
}

std::string Fate(const std::string& text, const std::string& url,
                 const FeedOptions& feed = {}) {
  const Result result = Screener(Must(Compile(text, feed)).database).Check(url);
  return std::string(result.reason.empty() ? VerdictName(result.verdict)
                                           : result.reason);
}

Entries MajorSites() {
  Entries sites;
  for (const std::string& line :
       ReadLines(SourcePath("lib/compile/major_sites.txt"))) {
    std::istringstream words(line.starts_with('#') ? "" : line);
    for (std::string site; words >> site;) sites.push_back(site);
  }
  return sites;
}

TEST(SafeDefaults, HoldBackWholeSitesAndLeaveTheirParts) {
  const std::string major = "held back: a major site";
  const std::string own = "held back: a private address";
  const std::vector<std::array<std::string, 3>> examples = {
      {"http://Microsoft.com", "update.microsoft.com/x", major},
      {"www.microsoft.com", "www.microsoft.com", major},
      {"=bit.ly", "bit.ly/x", major},
      {"*.bit.ly", "bit.ly/x", major},
      {"https://bit.ly/*", "bit.ly/x", major},
      {"https://mega.nz/#!file", "mega.nz", major},
      {"docs.google.com", "docs.google.com/x", major},
      {"d*.google.com", "docs.google.com/x", major},
      {"bit.ly/x", "bit.ly/x", "blocked"},
      {"bit.ly/x*", "bit.ly/xy", "blocked"},
      {"google.com/?q=x", "google.com/?q=x", "blocked"},
      {"evil.microsoft.com", "evil.microsoft.com", "blocked"},
      {"polyfill.io", "cdn.polyfill.io", "blocked"},
      {"*.zip", "a.zip", "blocked"},
      {"10.0.0.1", "10.0.0.1", own},
      {"127.0.0.0/8", "127.0.0.1", own},
      {"http://localhost/", "localhost", own},
      {"169.254.1.1", "169.254.1.1", own},
      {"100.64.0.0/10", "100.64.0.1", own},
      {"fc00::/7", "[fd00::1]", own},
      {"::/8", "[::1]", own},
      {"192.0.0.0/8", "192.168.0.1", own},
      {"192.0.0.0/8", "192.0.2.1", "blocked"},
      {"224.0.0.0/3", "240.0.0.1", "blocked"},
      {"http://10.0.0.1/a.sh", "10.0.0.1/a.sh", "blocked"}};
  for (const auto& [entry, url, fate] : examples) {
    EXPECT_EQ(Fate(Published(entry), url), fate) << entry;
    EXPECT_EQ(Fate(Published(entry), url, {.trust = true}), "blocked") << entry;
    EXPECT_EQ(Fate(entry, url), "blocked") << entry;
  }
  EXPECT_EQ(Fate(Published("bit.ly\nbit.ly/x"), "bit.ly/x"), "blocked");
  EXPECT_EQ(Fate(Published("bit.ly"), "bit.ly", {.log = true}), major);
}

TEST(SafeDefaults, RefuseAFeedThatCoversMuchOfTheWeb) {
  for (const std::string entry :
       {"*.com", "*.co.uk", "0.0.0.0/0", "192.0.0.0/7", "::/0", "2000::/15"}) {
    EXPECT_EQ(ErrorOf(Compile(Published(entry))),
              "memory: line 1: " + entry +
                  " covers much of the web (--trust accepts that)");
    EXPECT_OK(Compile(Published(entry), {.trust = true}).status());
    EXPECT_OK(Compile(Published(entry), {.allow = true}).status());
  }
  EXPECT_OK(Compile(Published("2001::/16")).status());
}

TEST(SafeDefaults, ReportWhatTheyHoldBackOrSkip) {
  const FeedReport report =
      Must(Compile(Published(
               "bit.ly\nhttp://bit.ly/\npay-*.example\n10.0.0.0/8\n/a+b/")))
          .report.feeds[0];
  EXPECT_FALSE(report.trusted);
  EXPECT_THAT(report.held_back,
              ElementsAre(FieldsAre("bit.ly", HasSubstr("major site"), 1),
                          FieldsAre("10.0.0.0/8", HasSubstr("private"), 4)));
  ASSERT_EQ(report.skipped.size(), 1);
  EXPECT_THAT(report.skipped[0].reason, HasSubstr("names no site"));
  EXPECT_THAT(
      report.skipped[0].examples,
      ElementsAre(FieldsAre(3, "pay-*.example"), FieldsAre(5, "/a+b/")));
}

TEST(SafeDefaults, TakeOnlyAShortLiveListForOneThatWasTyped) {
  const auto list = [](size_t count) {
    return "bit.ly\n" + absl::StrJoin(Names("n", count - 1), "\n");
  };
  EXPECT_EQ(Fate(list(99), "bit.ly"), "blocked");
  EXPECT_EQ(Fate("id,domain\n1,bit.ly\n", "bit.ly"), "blocked");
  for (const std::string& text :
       Entries{list(100), "bit.ly\nbad[.]example\n", "||bit.ly^\n",
               "0.0.0.0 bit.ly\n", R"([{"url": "bit.ly"}])"}) {
    EXPECT_EQ(Fate(text, "bit.ly"), "held back: a major site") << text;
  }
}

TEST(SafeDefaults, TakeARankingAtItsWord) {
  const Entries sites = MajorSites();
  const auto ranking = [&sites](size_t count) {
    std::string text;
    for (size_t i = 0; i < count; ++i)
      text += std::to_string(i + 1) + "," + sites[i] + "\n";
    return text;
  };
  EXPECT_EQ(Fate(ranking(sites.size() * 2 / 3), sites[0]), "blocked");
  EXPECT_EQ(Fate(ranking(sites.size() / 3), sites[0]),
            "held back: a major site");
}

TEST(MajorSites, AreCanonicalAndDistinct) {
  const Entries sites = MajorSites();
  EXPECT_EQ(std::set(sites.begin(), sites.end()).size(), sites.size());
  for (const std::string& site : sites) {
    EXPECT_EQ(Must(Canonicalize(site)), "http://" + site + "/");
    EXPECT_NE(site.find('.'), site.npos);
  }
}

TEST(RealData, APublishedRankingIsTakenAtItsWord) {
  SKIP_WITHOUT_TEST_DATA();
  Compiler compiler;
  ASSERT_OK(compiler.AddFile(DataPath("large/top-domains.csv.gz")));
  EXPECT_TRUE(Must(std::move(compiler).Build()).report.feeds[0].trusted);
}

}  // namespace
}  // namespace urlsieve::testing
