// The databases in corpus/format-v1 must open, whole, in every later release.
// Never write them again: add a folder for a new format.
#include <gmock/gmock.h>

#include "db/header.h"
#include "db/rebuild.h"
#include "db/writer.h"
#include "support/databases.h"
#include "support/files.h"
#include "support/status.h"
#include "urlsieve/compare.h"
#include "urlsieve/screener.h"

namespace urlsieve::testing {
namespace {

using Stored = ::testing::TestWithParam<std::string>;

std::string PathOf(const std::string& kind) {
  return SourcePath("corpus/format-v1/" + kind + ".sieve");
}

TEST_P(Stored, Version1GivesItsAnswers) {
  const Screener screener = Must(Screener::Open(PathOf(GetParam())));
  const std::vector<std::pair<std::string, std::string>> examples = {
      {"www.malware.example", "blocked malware.example blocklist.csv"},
      {"files.example/U/1337/invoice.exe",
       "blocked files.example/u/1337/invoice.exe blocklist.csv"},
      {"tracker.example/get?id=7&x",
       "blocked tracker.example/get?id=7 blocklist.csv"},
      {"short.example/AbC", "blocked short.example/AbC blocklist.csv"},
      {"short.example/abc", "clean"},
      {"192.0.2.1", "blocked 192.0.2.1 blocklist.csv"},
      {"198.51.100.7", "blocked 198.51.100.0/24 blocklist.csv"},
      {"[2001:db8:bad::1]", "blocked 2001:db8:bad::/48 blocklist.csv"},
      {"code.example", "allowed code.example allowlist.txt"},
      {"a.zip", "blocked *.zip names.txt"},
      {"gov.uk", "blocked =gov.uk names.txt"},
      {"a.gov.uk", "clean"},
      {"files.test", "blocked files.test? names.txt"},
      {"x.a.b.c.deep.test", "blocked a.b.c.deep.test names.txt"},
      {"ok.ads.test", "allowed ok.ads.test adblock.txt"}};
  for (const auto& [url, answer] : examples) {
    EXPECT_EQ(Describe(screener.Check(url)), answer);
  }
  const Entries names = Names("listed-", 300);
  for (size_t i = 0; i < names.size(); ++i) {
    EXPECT_EQ(screener.Check(names[i]).verdict,
              i >= 1 && i <= 200 ? Verdict::kBlocked : Verdict::kClean);
  }
}

TEST_P(Stored, Version1KeepsEveryListingInVersion2) {
  const Database stored = Must(Database::Open(PathOf(GetParam())));
  const Database again = Must(db::WithFilter(stored, {}));
  EXPECT_EQ(stored.info().format_version, 1);
  EXPECT_EQ(again.info().format_version, 2);
  EXPECT_EQ(again.info().block_rules, stored.info().block_rules);
  EXPECT_EQ(again.info().allow_rules, stored.info().allow_rules);
  EXPECT_THAT(Must(CompareRules(stored, again)), ::testing::IsEmpty());
}

// So that a change of format cannot slip in. Until version 2 is released, these
// ids may be changed on purpose.
TEST_P(Stored, TheWriterStillMakesTheSameBytes) {
  static_assert(db::kFormatVersion == 2);
  const bool is_ribbon = GetParam() == "ribbon";
  db::Writer writer;
  const uint32_t feed = writer.AddFeed("feed");
  const Entries names = Names("listed-", 200);
  for (const std::string& name : names)
    ASSERT_OK(writer.Add({.rule = {name}, .feed = feed}));
  const rule::DetailsView details{"threat", "reference", 1, 2};
  for (const rule::Rule& rule : std::vector<rule::Rule>{
           {"a.test/x"},
           {"w.a.test/Long/path?query"},
           {"a.test/x#y", rule::Scope::kHostOnly, rule::Form::kSitePattern},
           {"#/x", rule::Scope::kDomain, rule::Form::kSitelessPattern},
           {"", rule::Scope::kRange, rule::Form::kLiteral,
            *url::ParseRange("192.0.2.0/24")}}) {
    ASSERT_OK(writer.Add(
        {rule, RuleKind::kLog, true, rule::Hold::kMajorSite, feed, details}));
    ASSERT_OK(writer.Add({rule, RuleKind::kProtect}));
  }
  // The first has a plain host map, and the second a detailed one.
  const FilterChoice filter =
      is_ribbon ? FilterChoice{FilterChoice::Kind::kRibbon, 4096}
                : FilterChoice{};
  EXPECT_EQ(Must(std::move(writer).Finish(filter)).info.id,
            is_ribbon ? 6658013398910392528U : 8954480548238683341U);
}

INSTANTIATE_TEST_SUITE_P(EachFilter, Stored,
                         ::testing::Values("bloom", "ribbon"));

}  // namespace
}  // namespace urlsieve::testing
