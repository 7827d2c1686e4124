// The screener against the plain matcher, on random rules and on real lists.
#include <gtest/gtest.h>

#include <random>

#include "support/databases.h"
#include "support/files.h"
#include "support/plain_matcher.h"
#include "support/status.h"
#include "support/vector_targets.h"
#include "urlsieve/compiler.h"
#include "urlsieve/filter.h"
#include "urlsieve/screener.h"

namespace urlsieve::testing {
namespace {

// Returns the verdicts' counts, by Verdict.
std::array<size_t, 5> ExpectAgreement(const Screener& screener,
                                      const PlainMatcher& model,
                                      const Entries& urls) {
  std::vector<Result> results(urls.size());
  screener.CheckBatch(std::vector<std::string_view>(urls.begin(), urls.end()),
                      results);
  std::array<size_t, 5> counts{};
  for (size_t i = 0; i < urls.size() && !::testing::Test::HasFailure(); ++i) {
    const Result& result = results[i];
    const PlainMatcher::Answer expected = model.Check(urls[i]);
    EXPECT_EQ(VerdictName(result.verdict), VerdictName(expected.verdict))
        << urls[i];
    if (result.verdict == Verdict::kBlocked) {
      EXPECT_EQ(result.rule.substr(result.rule.find_first_not_of("=*.")),
                expected.rule)
          << urls[i];
    }
    EXPECT_EQ(Describe(screener.Check(urls[i])), Describe(result)) << urls[i];
    ++counts[static_cast<size_t>(result.verdict)];
  }
  return counts;
}

// Few pieces, so that rules and URLs often meet.
class Generator {
 public:
  explicit Generator(int seed) : random_(seed) {}

  // The first is a name that only ends like an address, which no entry may be.
  std::string Visit() { return random_() % 50 == 0 ? "a.192.0.2.1/a" : Url(); }

  std::string Url() {
    std::string url = Pick({"", "http://", "HTTPS://u@"}) + Host();
    for (int n = random_() % 4; n > 0; --n) {
      url += Pick({"/a", "/a", "/A", "/ab", "/", "/%c3", "/..%2Fa"});
    }
    if (random_() % 3 == 0) {
      url += Pick({"?", "?a", "?a&b", "?A&b", "?ab", "?&a", "?a&", "#!a"});
    }
    return url;
  }

  std::string Entry() {
    if (random_() % 8 == 0) {
      return Pick({"192.0.2.0/24", "192.0.2.0/30", "192.0.0.0/8",
                   "192.0.2.4/30", "2001:db8::/32", "*.test", "http://test",
                   "http://test/a", "*.co.uk"});
    }
    return random_() % 8 == 0 ? Pick({"=", "*.", "."}) + Host() : Url();
  }

  Entries Many(size_t most, std::string (Generator::*make)()) {
    Entries all(1 + random_() % most);
    for (std::string& one : all) one = (this->*make)();
    return all;
  }

 private:
  std::string Pick(const Entries& choices) {
    return choices[random_() % choices.size()];
  }

  std::string Host() {
    if (random_() % 5 == 0) {
      return Pick({"192.0.2.1", "192.0.2.5", "[2001:db8::1]"});
    }
    return Pick({"", "", "a.", "b.a.", "B.", "a.a.a."}) +
           Pick({"a.example", "a.example", "b.test", "co.uk"});
  }

  std::mt19937 random_;
};

TEST(Model, AgreesOnRandomRulesHoweverTheyAreHeld) {
  size_t allowed = 0;
  for (int seed = 0; seed < 200 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Generator generator(seed);
    const Entries block = generator.Many(20, &Generator::Entry);
    const Entries allow = generator.Many(10, &Generator::Entry);
    PlainMatcher model;
    for (const std::string& entry : block) model.Add(entry);
    for (const std::string& entry : allow) model.Add(entry, /*allow=*/true);

    const FilterChoice filter{seed % 3 == 0 ? FilterChoice::Kind::kRibbon
                                            : FilterChoice::Kind::kBloom,
                              seed % 3 == 1 ? 16U : 4096U};
    // Odd seeds hold half of the rules as overrides.
    const auto blocks =
        block.begin() + (seed % 2 == 0 ? block.size() : block.size() / 2);
    const auto allows =
        allow.begin() + (seed % 2 == 0 ? allow.size() : allow.size() / 2);
    Screener screener(
        MakeDatabase({block.begin(), blocks}, {allow.begin(), allows}, filter));
    ASSERT_OK(screener.SetOverrides(
        MakeDatabase({blocks, block.end()}, {allows, allow.end()}, filter)));
    const Entries urls = generator.Many(600, &Generator::Visit);
    ForEachVectorTarget([&] {
      allowed += ExpectAgreement(screener, model,
                                 urls)[static_cast<size_t>(Verdict::kAllowed)];
    });
  }
  EXPECT_GT(allowed, 1000);
}

TEST(RealData, EveryEntryIsBlockedAndEveryVerdictAgrees) {
  SKIP_WITHOUT_TEST_DATA();
  const std::vector<FeedFile> files = {
      {DataPath("large/domains-blocklist.txt.gz")},
      {DataPath("large/urls-malicious.txt.gz")}};
  const TempDir folder;
  Compiler compiler;
  ASSERT_OK(compiler.AddFiles(files));
  size_t reported = 0;
  for (const FeedReport& feed :
       Must(std::move(compiler).Write(folder.Path("db"))).feeds) {
    for (const Remark& remark : feed.skipped) reported += remark.count;
  }

  const Screener screener = Must(Screener::Open(folder.Path("db")));
  PlainMatcher model;
  Entries listed;
  size_t skipped = 0;
  Compiler judge;
  for (const FeedFile& file : files) {
    for (std::string& entry : ReadLines(file.path)) {
      if (!judge.AddRule(entry).ok()) {
        ++skipped;
        continue;
      }
      model.Add(entry);
      listed.push_back(std::move(entry));
    }
  }
  EXPECT_EQ(skipped, reported);
  EXPECT_LT(skipped, listed.size() / 10'000);
  EXPECT_EQ(ExpectAgreement(screener, model,
                            listed)[static_cast<size_t>(Verdict::kBlocked)],
            listed.size());
  EXPECT_GT(ExpectAgreement(screener, model,
                            ReadLines(DataPath("large/urls-benign.txt.gz")))[0],
            200'000);
}

TEST(RealData, FalsePositivesFollowTheoryInTheClassicFilter) {
  SKIP_WITHOUT_TEST_DATA();
  Entries names = ReadLines(DataPath("large/domains-blocklist.txt.gz"));
  Compiler compiler({.filter = {.bits = 5'000'000}});
  for (size_t i = 0, added = 0; added < 999'200; ++i) {
    added += compiler.AddRule(names[i]).ok() ? 1 : 0;
  }
  const Database database = Must(std::move(compiler).Build()).database;
  EXPECT_EQ(database.filter().bits() / 8, 625'000);

  const Screener screener(database);
  for (const std::string& name : Names("absent", 200'000)) screener.Check(name);
  EXPECT_NEAR(screener.counters().false_positives / 200'000.0, 0.1375, 0.003);
}

}  // namespace
}  // namespace urlsieve::testing
