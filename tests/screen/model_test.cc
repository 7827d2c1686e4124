// The screener against the plain matcher, on random rules and on real lists.
#include <gtest/gtest.h>

#include <random>

#include "absl/strings/str_join.h"
#include "feed/spellings.h"
#include "support/databases.h"
#include "support/files.h"
#include "support/generator.h"
#include "support/plain_matcher.h"
#include "support/status.h"
#include "support/vector_targets.h"
#include "urlsieve/compiler.h"
#include "urlsieve/filter.h"
#include "urlsieve/screener.h"

namespace urlsieve::testing {
namespace {

using Statement = PlainMatcher::Statement;

class Counts {
 public:
  size_t& operator[](Verdict verdict) {
    return counts_[static_cast<size_t>(verdict)];
  }

 private:
  std::array<size_t, 6> counts_{};
};

void ExpectAgreement(const Screener& screener, const PlainMatcher& model,
                     const Entries& urls, Counts& counts) {
  std::vector<Result> results(urls.size());
  screener.CheckBatch(std::vector<std::string_view>(urls.begin(), urls.end()),
                      results);
  for (size_t i = 0; i < urls.size() && !::testing::Test::HasFailure(); ++i) {
    const Result& result = results[i];
    const PlainMatcher::Answer expected = model.Check(urls[i]);
    EXPECT_EQ(VerdictName(result.verdict), VerdictName(expected.verdict))
        << urls[i];
    if (result.verdict == Verdict::kBlocked ||
        result.verdict == Verdict::kFlagged) {
      const size_t mark =
          result.rule.starts_with("*.") ? 2 : result.rule.starts_with('=');
      EXPECT_TRUE(expected.rules.contains(result.rule.substr(mark)))
          << urls[i] << " by " << result.rule;
    }
    std::set<std::string> listings;
    for (const Listing& listing : result.listings) {
      listings.insert(PlainMatcher::Describe(listing));
    }
    EXPECT_EQ(listings, expected.listings) << urls[i];
    const Result single = screener.Check(urls[i]);
    EXPECT_EQ(Describe(single), Describe(result)) << urls[i];
    EXPECT_TRUE(single.listings == result.listings) << urls[i];
    ++counts[result.verdict];
  }
}

// Gives the same listings to compilers and to the model.
class Feeds {
 public:
  explicit Feeds(Generator& generator) : generator_(generator) {}

  const PlainMatcher& model() const { return model_; }

  // Entries that are taken at their word, with details.
  void AddRules(Compiler& compiler, const std::string& name, RuleKind kind,
                size_t most) {
    // One rule, however it is spelled, has the same details throughout a feed.
    Details details;
    if (generator_.OneIn(2))
      details = {name + " threat", "https://feed.example/1", 86400, 0};
    if (generator_.OneIn(3))
      details.expires = generator_.OneIn(2) ? 86401 : INT32_MAX;
    for (const std::string& entry : generator_.Many(most, &Generator::Entry)) {
      ASSERT_OK(compiler.AddRule(entry,
                                 {.allow = kind == RuleKind::kAllow,
                                  .protect = kind == RuleKind::kProtect,
                                  .log = kind == RuleKind::kLog,
                                  .name = name},
                                 details));
      model_.Add(entry, {.kind = kind, .feed = name, .details = details});
    }
  }

  // A published feed with exceptions of both kinds, too long to have been
  // typed.
  void AddPublished(Compiler& compiler, const std::string& name) {
    std::string text = "# urlsieve rules\n" +
                       absl::StrJoin(Names("padding", 100), "\n") + "\n";
    for (const std::string& entry : generator_.Many(12, &Generator::Entry)) {
      if (NeedsTrust(entry)) continue;
      Statement says{
          .feed = name, .important = generator_.OneIn(4), .trusted = false};
      std::string line = entry + (says.important ? "\timportant" : "");
      if (generator_.OneIn(3)) {
        const bool wide = generator_.OneIn(2);
        says.kind = wide ? RuleKind::kWideException : RuleKind::kException;
        line = "@@" + entry + (wide ? "\twide" : "");
      }
      text += line + "\n";
      model_.Add(entry, says);
    }
    ASSERT_OK(compiler.AddText(text, {.name = name}));
  }

 private:
  static bool NeedsTrust(const std::string& entry) {
    const std::string host = entry.substr(0, entry.find('/'));
    return host.empty() || host == "*.co.uk" || host == ".co.uk" ||
           (host.find('*', 1) != host.npos && !host.ends_with(".a.example") &&
            !host.ends_with(".b.test")) ||
           (host.starts_with('*') && !host.starts_with("*."));
  }

  Generator& generator_;
  PlainMatcher model_;
};

TEST(Model, AgreesOnRandomRulesHoweverTheyAreHeld) {
  Counts counts;
  for (int seed = 0; seed < 200 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Generator generator(seed);
    // Only the default size comes with a detailed host map.
    const FilterChoice filters[] = {{FilterChoice::Kind::kRibbon, 4096},
                                    {.bits = 16},
                                    {.bits = 4096},
                                    {},
                                    {}};
    const FilterChoice filter = filters[seed % std::size(filters)];
    Compiler main({.filter = filter});
    Compiler overrides({.filter = filter});
    // Odd seeds hold some of the feeds as overrides.
    const auto either = [&]() -> Compiler& {
      return seed % 2 == 1 && generator.OneIn(2) ? overrides : main;
    };
    Feeds feeds(generator);
    feeds.AddRules(either(), "block", RuleKind::kBlock, 8);
    feeds.AddRules(either(), "more", RuleKind::kBlock, 4);
    feeds.AddRules(either(), "log", RuleKind::kLog, 8);
    feeds.AddRules(either(), "allow", RuleKind::kAllow, 8);
    feeds.AddRules(either(), "protect", RuleKind::kProtect, 2);
    feeds.AddPublished(either(), "one");
    feeds.AddPublished(either(), "two");
    Screener screener(Must(std::move(main).Build()).database);
    const Database laid_over = Must(std::move(overrides).Build()).database;
    const Entries urls = generator.Many(300, &Generator::Visit);
    ForEachVectorTarget([&] {
      // This also has it choose its vector code again.
      ASSERT_OK(screener.SetOverrides(laid_over));
      ExpectAgreement(screener, feeds.model(), urls, counts);
    });
  }
  for (const Verdict verdict : {Verdict::kClean, Verdict::kAllowed,
                                Verdict::kFlagged, Verdict::kBlocked}) {
    EXPECT_GT(counts[verdict], 1000) << VerdictName(verdict);
  }
}

// The model does not read feeds, so it is told what a line may stand for.
Entries SpellingsOf(const std::string& line) {
  Entries forms = {line.substr(0, line.find_last_not_of(",;|") + 1)};
  if (forms[0] != line && line.find('/', line.find("//") + 2) < forms[0].size())
    forms.push_back(line);
  Entries all;
  for (const std::string& form : forms) {
    const Entries spellings = feed::Spellings(form);
    all.insert(all.end(), spellings.begin(), spellings.end());
    if (spellings.empty()) all.push_back(form);
  }
  return all;
}

TEST(RealData, EveryVerdictAgreesAndTheDefaultsAreSafe) {
  SKIP_WITHOUT_TEST_DATA();
  const std::vector<FeedFile> files = {
      {DataPath("large/domains-blocklist.txt.gz"), {.name = "domains"}},
      {DataPath("large/urls-malicious.txt.gz"), {.name = "urls"}},
      {DataPath("feeds/cidr-firehol.netset"), {.name = "firehol"}}};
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
      if (entry.starts_with('#')) continue;
      const Entries spellings = SpellingsOf(entry);
      if (!judge.AddRule(spellings[0]).ok()) {
        ++skipped;
        continue;
      }
      for (const std::string& spelling : spellings) {
        model.Add(spelling, {.feed = file.options.name, .trusted = false});
      }
      listed.push_back(std::move(entry));
    }
  }
  EXPECT_EQ(skipped, reported);
  EXPECT_LT(skipped, listed.size() / 10'000);
  Counts counts;
  ExpectAgreement(screener, model, listed, counts);
  EXPECT_EQ(counts[Verdict::kBlocked] + counts[Verdict::kAllowed],
            listed.size());
  EXPECT_LT(counts[Verdict::kAllowed], listed.size() / 1000);
  ExpectAgreement(screener, model,
                  ReadLines(DataPath("large/urls-benign.txt.gz")), counts);
  EXPECT_GT(counts[Verdict::kClean], 200'000);

  const Entries ranking = ReadLines(DataPath("large/top-domains.csv.gz"));
  const auto blocked_of_top = [&](size_t count) {
    return std::count_if(
        ranking.begin(), ranking.begin() + count, [&](const std::string& row) {
          return screener.Check(row.substr(row.find(',') + 1)).verdict ==
                 Verdict::kBlocked;
        });
  };
  EXPECT_EQ(blocked_of_top(1000), 0);
  EXPECT_LE(blocked_of_top(10'000), 15);
  for (const char* own :
       {"10.1.2.3", "172.31.0.240", "192.168.0.1", "100.64.0.1", "0.0.0.0"}) {
    EXPECT_EQ(screener.Check(own).reason, "held back: a private address")
        << own;
  }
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
