#include "urlsieve/compare.h"

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "support/databases.h"
#include "support/files.h"
#include "support/generator.h"
#include "support/status.h"
#include "urlsieve/compiler.h"
#include "urlsieve/exporter.h"

namespace urlsieve::testing {
namespace {

// By feed, kind and rule: the threat.
using Threats =
    std::map<std::tuple<std::string, RuleKind, std::string>, std::string>;

void Note(const Listing& listing, Threats& threats) {
  threats[{listing.feed, listing.action, listing.rule}] =
      listing.details.threat;
}

Threats ThreatsOf(const Database& database) {
  Threats threats;
  EXPECT_OK(database.ForEachListing(
      [&](const Listing& listing) { Note(listing, threats); }));
  return threats;
}

// Most of the entries that `seed` gives, in feeds of any order.
Database Variation(int seed, Generator& chance) {
  Compiler compiler({.filter = {.bits = 64}, .accept_empty = true});
  for (const std::string& feed :
       chance.OneIn(2) ? Entries{"a", "b", "ok"} : Entries{"ok", "b", "a"}) {
    const Details details{chance.OneIn(4) ? "other" : ""};
    for (const std::string& entry :
         Generator(seed).Many(80, &Generator::Entry)) {
      if (chance.OneIn(5)) continue;
      EXPECT_OK(compiler.AddRule(entry, {.allow = feed == "ok", .name = feed},
                                 details));
    }
  }
  return Must(std::move(compiler).Build()).database;
}

TEST(Compare, GivesJustTheChangesThatLeadFromOneToTheOther) {
  for (int seed = 0; seed < 50 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Generator chance(seed + 1000);
    const Database before = Variation(seed, chance);
    const Database after = Variation(seed, chance);
    Threats threats = ThreatsOf(before);
    for (const FeedChanges& feed : Must(CompareRules(before, after))) {
      for (const Listing& listing : feed.added) {
        EXPECT_FALSE(
            threats.contains({feed.feed, listing.action, listing.rule}));
        Note(listing, threats);
      }
      for (const Listing& listing : feed.changed) {
        EXPECT_NE(threats.at({feed.feed, listing.action, listing.rule}),
                  listing.details.threat);
        Note(listing, threats);
      }
      for (const Listing& listing : feed.removed) {
        EXPECT_EQ(threats.erase({feed.feed, listing.action, listing.rule}), 1);
      }
    }
    EXPECT_EQ(threats, ThreatsOf(after));
  }
}

TEST(Export, SortsRulesThatStartAlike) {
  std::mt19937 random(1);
  std::set<std::string> rules;
  while (rules.size() < 50'000) {
    rules.insert(std::string(1 + random() % 3 * 8, 'a') + ".test/" +
                 std::string(random() % 200, 'b') +
                 std::to_string(random() % 1000));
  }
  std::string text;
  Must(Export(MakeDatabase({rules.begin(), rules.end()}), "rules",
              [&](std::string_view lines) { text += lines; }));
  EXPECT_TRUE(
      std::ranges::equal(SplitLines(text.substr(text.find('\n') + 1)), rules));
}

}  // namespace
}  // namespace urlsieve::testing
