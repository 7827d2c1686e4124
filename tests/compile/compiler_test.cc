#include "urlsieve/compiler.h"

#include <gmock/gmock.h>
#include <re2/re2.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <random>

#include "compile/public_suffixes.h"
#include "feed/summary.h"
#include "io/unpacker.h"
#include "support/databases.h"
#include "support/files.h"
#include "urlsieve/exporter.h"
#include "urlsieve/screener.h"

namespace urlsieve::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Database Compile(
    const std::vector<std::pair<std::string, FeedOptions>>& feeds) {
  Compiler compiler({.filter = {.bits = 4096}, .accept_empty = true});
  for (const auto& [text, options] : feeds) {
    EXPECT_OK(compiler.AddText(text, options));
  }
  return Must(std::move(compiler).Build()).database;
}

TEST(Compiler, GivesEachCaseItsVerdict) {
  for (const std::string& line :
       ReadLines(SourcePath("tests/compile/feeds.jsonl"))) {
    const auto example = nlohmann::json::parse(line);
    const Screener screener(
        Compile({{absl::StrJoin(Entries(example["block"]), "\n"), {}}}));
    EXPECT_EQ(VerdictName(screener.Check(std::string(example["url"])).verdict),
              std::string(example["verdict"]))
        << line;
  }
}

TEST(Compiler, ReadsEachFeedAsItsPublisherMeansIt) {
  for (const std::string& line :
       ReadLines(SourcePath("tests/compile/meaning.jsonl"))) {
    const auto example = nlohmann::json::parse(line);
    SCOPED_TRACE(example["about"]);
    Compiler compiler;
    ASSERT_OK(compiler.AddText(std::string(example["feed"])));
    const Screener screener(Must(std::move(compiler).Build()).database);
    EXPECT_EQ(VerdictName(screener.Check(std::string(example["url"])).verdict),
              std::string(example["verdict"]));
  }
}

TEST(Compiler, TakesSingleRulesOrNone) {
  EXPECT_EQ(RulesOf(Must(Compiler().Build()).database), "");
  Compiler compiler;
  EXPECT_EQ(ErrorOf(compiler.AddRule("word")),
            "word: not a name, URL or address");
  EXPECT_EQ(ErrorOf(compiler.AddRule("tcp://a.test")),
            "tcp://a.test: not a web scheme");
  EXPECT_OK(compiler.AddRule(" a[.]test\n"));
  EXPECT_OK(compiler.AddRule("b.test", {.allow = true}));
  EXPECT_EQ(RulesOf(Must(std::move(compiler).Build()).database),
            "@@b.test a.test");
}

TEST(Compiler, BuildsNothingFromHalfAFeed) {
  Compiler compiler;
  const absl::Status refusal = compiler.AddText(R"(["a.test", "b.te)");
  EXPECT_FALSE(refusal.ok());
  EXPECT_EQ(compiler.AddRule("c.test"), refusal);
  EXPECT_EQ(std::move(compiler).Build().status(), refusal);
}

TEST(Compiler, ReportsEachFeed) {
  Compiler compiler;
  ASSERT_OK(compiler.AddText("a.test\n\noops\nA.test\ngov.uk\n10.0.0.0/8\nx\n",
                             {.name = "one"}));
  ASSERT_OK(compiler.AddText("a.test\n", {.name = "two"}));
  const CompileReport report = Must(std::move(compiler).Build()).report;
  EXPECT_EQ(report.read, 5);
  EXPECT_EQ(report.merged, 2);
  const FeedReport& one = report.feeds[0];
  EXPECT_EQ(std::tuple(one.read, one.rules, one.unique_rules),
            std::tuple(4, 3, 2));
  ASSERT_EQ(one.skipped.size(), 1);
  EXPECT_THAT(one.skipped[0].examples,
              ElementsAre(::testing::FieldsAre(3, "oops"),
                          ::testing::FieldsAre(7, "x")));
  EXPECT_EQ(one.narrowed.at(0).examples[0].line, 5);
  EXPECT_EQ(one.warnings.at(0).reason, "covers private addresses");
}

TEST(Compiler, RemembersHundredsOfFeeds) {
  std::vector<std::pair<std::string, FeedOptions>> feeds;
  const Entries names = Names("feed", 300);
  for (const std::string& name : names) {
    feeds.push_back({"all.test\n" + name, {.name = name}});
  }
  const Screener screener(Compile(feeds));
  EXPECT_EQ(screener.Check("all.test").feeds, names);
  EXPECT_THAT(screener.Check(names[299]).feeds, ElementsAre(names[299]));
}

TEST(Compiler, RefusesAHugeFileUnread) {
  const TempDir folder;
  std::filesystem::resize_file(folder.Write("huge", "a.test\n"),
                               io::kMaxFeedBytes + 1);
  EXPECT_THAT(ErrorOf(Compiler().AddFile(folder.Path("huge"))),
              HasSubstr("huge: over the limit of 4 GiB"));
}

TEST(PublicSuffixes, AgreeWithLibpsl) {
  Entries names = {"zip",    "gov.uk",        "a.ck",
                   "www.ck", "xn--55qx5d.cn", "a.test"};
  if (std::filesystem::exists(psl_builtin_filename())) {
    for (const std::string& line : ReadLines(psl_builtin_filename())) {
      if (line.empty() || line[0] == '/') continue;
      names.push_back(line.substr(line.find_first_not_of("*!.")));
    }
  }
  PublicSuffixes suffixes;
  for (const std::string& name : Names("warm", 10000)) suffixes.Contains(name);
  psl_ctx_t* const list = psl_latest(nullptr);
  for (const std::string& name : names) {
    for (const std::string& host : {name, "a." + name, "b.a." + name}) {
      EXPECT_EQ(suffixes.Contains(host),
                psl_is_public_suffix(list, host.c_str()) != 0)
          << host;
    }
  }
  psl_free(list);
}

std::string ExportText(const Database& database, const std::string& format) {
  std::string text;
  Must(
      Export(database, format, [&](std::string_view lines) { text += lines; }));
  return text;
}

// Few enough hosts and paths that rules and URLs meet all the time.
constexpr const char* kHosts[] = {"a.test", "b.a.test", "c.b.a.test", "d.test",
                                  "192.0.2.1"};
constexpr const char* kTails[] = {"",     "",    "",       "/x",    "/X",
                                  "/x/y", "/x?", "/x?q=1", "/?q=1", "/x(1)"};

Database RandomDatabase(std::mt19937& random) {
  const auto entry = [&random] {
    const char* scope = random() % 6 == 0 ? "=" : "";
    const char* host = kHosts[random() % std::size(kHosts)];
    return std::string(scope) + host + kTails[random() % std::size(kTails)] +
           "\n";
  };
  std::vector<std::pair<std::string, FeedOptions>> feeds;
  for (const char* name : {"one", "two", "allow"}) {
    const bool allow = name[0] == 'a';
    std::string text = random() % 9 == 0 ? "192.0.2.0/24\n" : "";
    for (size_t n = random() % (allow ? 3 : 6); n > 0; --n) {
      text += (random() % 4 == 0 ? "@@" : "") + entry();
    }
    feeds.push_back({text, {.allow = allow, .name = name, .format = "rules"}});
  }
  return Compile(feeds);
}

TEST(Export, KeepsEveryVerdictAsRulesAndNeverBlocksMore) {
  std::mt19937 random(1);
  std::map<std::string, int> blocked;
  for (int round = 0; round < 300; ++round) {
    const Database database = RandomDatabase(random);
    const Screener original(database);
    for (const std::string& format : ExportFormats()) {
      const std::string text = ExportText(database, format);
      // These list one exact name, which we read as its subdomains too.
      const bool exact =
          format == "hosts" || format == "rpz" || format == "squid";
      const Screener copy(Compile({{text, {}}}));
      for (const std::string host : kHosts) {
        if (exact && !RE2::PartialMatch(text, "(^|[ \n])\\.?" + host)) continue;
        for (const char* tail : kTails) {
          const Verdict was = original.Check(host + tail).verdict;
          const Verdict is = copy.Check(host + tail).verdict;
          blocked[format] += is == Verdict::kBlocked ? 1 : 0;
          ASSERT_TRUE(was == is ||
                      (format != "rules" && is != Verdict::kBlocked))
              << host << tail << " in " << format << ":\n"
              << text << ExportText(database, "rules");
        }
      }
    }
  }
  for (const auto& [format, count] : blocked) EXPECT_GT(count, 1000) << format;
}

TEST(Export, SpellsEachFormat) {
  const Database database =
      MakeDatabase({"a.test", "x.a.test", "b.test", "evil.ok.b.test", "=c.test",
                    "d.test/X", "192.0.2.0/24", "gone.test", "*.zip"},
                   {"ok.b.test", "gone.test"});
  EXPECT_EQ(ExportText(database, "domains"),
            "a.test\nevil.ok.b.test\nx.a.test\n");
  EXPECT_EQ(ExportText(database, "hosts"),
            "0.0.0.0 c.test\n0.0.0.0 a.test\n0.0.0.0 evil.ok.b.test\n"
            "0.0.0.0 x.a.test\n");
  EXPECT_EQ(ExportText(database, "squid"),
            ".zip\nc.test\n.a.test\n.evil.ok.b.test\n");
  EXPECT_EQ(ExportText(database, "adblock"),
            R"([Adblock Plus 2.0]
@@||ok.b.test^$all
||zip^
|http://c.test^$all
|https://c.test^$all
||a.test^
||b.test^
/^[a-z]+:\/\/(?:[^\/?]+\.)?d\.test(?::\d+)?\/X(?:[\/?]|$)/$all,match-case
||evil.ok.b.test^$all,important
||x.a.test^
)");
  EXPECT_THAT(ExportText(database, "rpz"),
              HasSubstr("ok.b.test CNAME rpz-passthru.\n"
                        "*.ok.b.test CNAME rpz-passthru.\nb.test CNAME "
                        ".\n*.b.test CNAME .\nzip CNAME .\n"
                        "*.zip CNAME .\nc.test CNAME .\na.test CNAME .\n"));
  EXPECT_THAT(Must(Export(database, "hosts", [](std::string_view) {})),
              ::testing::FieldsAre(4, 3, 1, 1));
}

TEST(Export, LeavesOutWhatWouldBeSyntax) {
  const Database database =
      Compile({{"$include.test\na(b.test\n!a.test\na%0Ab.test\na.test/"
                "%2A\na.test/x$all\n"
                "a.test?|\n" +
                    std::string(64, 'a') + ".test/\n",
                {.name = "x\n0.0.0.0 ok.test", .format = "rules"}}});
  ASSERT_EQ(database.info().block_rules, 8);
  for (const std::string& format : ExportFormats()) {
    if (format == "rules") continue;
    EXPECT_EQ(ExportText(database, format).find("test"), std::string::npos)
        << format;
  }
  EXPECT_EQ(RulesOf(Compile({{ExportText(database, "rules"), {}}})),
            RulesOf(database));
  EXPECT_THAT(ExportText(MakeDatabase({"8.0.0.0.10.rpz-ip"}), "rpz"),
              ::testing::Not(HasSubstr("rpz-ip")));
}

TEST(Export, AFeedCannotUseTheRulesFormatToUndoAnother) {
  const Screener screener(Compile(
      {{"a.test", {.name = "honest"}},
       {"# urlsieve rules\nb.test\n@@a.test\n[section]\n@@a.test", {}}}));
  EXPECT_EQ(screener.Check("a.test").verdict, Verdict::kBlocked);
}

}  // namespace
}  // namespace urlsieve::testing
