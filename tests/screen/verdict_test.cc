// Verdicts and counters, by example.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/databases.h"
#include "support/files.h"
#include "support/status.h"
#include "support/vector_targets.h"
#include "urlsieve/compiler.h"
#include "urlsieve/screener.h"
#include "urlsieve/url.h"

namespace urlsieve::testing {
namespace {

using ::testing::HasSubstr;

std::string Verdict(const Entries& block, const Entries& allow,
                    const std::string& url) {
  return Describe(Screener(MakeDatabase(block, allow)).Check(url));
}

std::string Repeat(const std::string& text, size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

std::string Wrap(const std::string& url) {
  std::string wrapped = "https://www.google.com/url?q=";
  for (const char c : url) wrapped += c == '%' ? "%25" : std::string(1, c);
  return wrapped;
}

TEST(Verdicts, FollowTheTableOfCases) {
  const std::vector<std::string> lines =
      ReadLines(SourcePath("tests/screen/cases.jsonl"));
  ASSERT_GT(lines.size(), 60);
  for (const std::string& line : lines) {
    const auto item = nlohmann::json::parse(line);
    const Screener screener(
        MakeDatabase(item["block"], item.value("allow", Entries())));
    EXPECT_EQ(VerdictName(screener.Check(item.value("url", "")).verdict),
              item.value("verdict", ""))
        << item["about"];
  }
}

TEST(Verdicts, NameTheMostSpecificRuleThatStands) {
  const Entries block = {
      "a.example",     "a.example/x/y",        "b.a.example",
      "b.a.example/x", "b.a.example/x?",       "b.a.example/x?q=1",
      "192.0.2.0/24",  "192.0.2.0/28",         "gov.uk",
      "*.zip",         "http://192.0.2.128/25"};
  const std::vector<std::pair<std::string, std::string>> examples = {
      {"a.example/x/y/z", "a.example/x/y"},
      {"b.a.example/x/y", "b.a.example/x"},
      {"b.a.example/x/", "b.a.example/x?"},
      {"b.a.example/X?Q=1&r", "b.a.example/x?q=1"},
      {"192.0.2.9", "192.0.2.0/28"},
      {"192.0.2.17", "192.0.2.0/24"},
      {"192.0.2.128/25", "=192.0.2.128/25"},
      {"gov.uk/x", "=gov.uk"},
      {"a.b.zip", "*.zip"}};
  for (const auto& [url, rule] : examples) {
    EXPECT_EQ(Verdict(block, {}, url), "blocked " + rule + " block");
  }
  EXPECT_EQ(Verdict(block, {"b.a.example"}, "b.a.example/y"),
            "allowed b.a.example allow");
  EXPECT_EQ(
      Verdict({"a.example/x", "b.a.example"}, {"b.a.example"}, "b.a.example/x"),
      "blocked a.example/x block");
}

TEST(Verdicts, AMarkAfterTheHostIsListedAsWrittenToo) {
  for (const std::string url :
       {"a.test?//b[.]c", "a.test//b[.]c", "http://a.test/b[.]c"}) {
    EXPECT_THAT(Verdict({url}, {}, url), HasSubstr("blocked")) << url;
  }
}

TEST(Verdicts, RangesOfOneFamilyLeaveTheOtherAlone) {
  EXPECT_EQ(Verdict({"::/8", "::ffff:0:0/96"}, {}, "192.0.2.1"), "clean");
  EXPECT_EQ(Verdict({"0.0.0.0/0"}, {}, "[2001:db8::1]"), "clean");
  EXPECT_EQ(Verdict({"::ffff:192.0.2.0/120"}, {}, "192.0.2.1"),
            "blocked 192.0.2.0/24 block");
}

TEST(Verdicts, AnExceptionSpeaksForItsOwnFeed) {
  Compiler compiler;
  ASSERT_OK(compiler.AddText(
      "||a.example^\n||b.example^\n@@||x.a.example^\n@@||x.b.example^\n",
      {.name = "one"}));
  ASSERT_OK(compiler.AddText("b.example\n", {.name = "two"}));
  const Screener screener(Must(std::move(compiler).Build()).database);
  EXPECT_EQ(Describe(screener.Check("x.a.example")), "allowed x.a.example one");
  EXPECT_EQ(Describe(screener.Check("x.b.example")),
            "blocked b.example one two");
}

TEST(Verdicts, EveryLayerOfAWrappedLinkCounts) {
  EXPECT_EQ(
      Verdict({"a.example"}, {"google.com"}, Wrap(Wrap("http://a.example/"))),
      "blocked a.example block");
  EXPECT_EQ(
      Verdict({"google.com/url"}, {"a.example"}, Wrap("http://a.example/")),
      "blocked google.com/url block");
  EXPECT_EQ(Verdict({"a.example"}, {}, Wrap("mailto:a")), "clean");
  EXPECT_EQ(Verdict({"a.example"}, {},
                    "https://www.google.com/search?q=http://a.example/"),
            "clean");

  std::string deep = "http://a.example/";
  for (int i = 0; i < 8; ++i) deep = Wrap(deep);
  EXPECT_EQ(Verdict({"a.example"}, {}, deep), "blocked a.example block");
  EXPECT_EQ(Verdict({"a.example"}, {}, Wrap(deep)), "maybe");
}

TEST(Verdicts, LongUrlsGetTheirVerdict) {
  const std::string labels = Repeat("x.", 4000) + "a.example";
  const std::string segments = "b.example" + Repeat("/x", 4000);
  const std::string parameters = "c.example?x" + Repeat("&x", 4000);
  const Screener screener(
      MakeDatabase({labels, segments, parameters, "d.example/A", "e.example"}));
  const std::vector<std::string> listed = {
      Repeat("x.", 500'000) + labels,
      segments + Repeat("/x", 500'000),
      parameters + Repeat("&x", 500'000),
      "d.example/%" + Repeat("25", 500'000) + "41",
      "e" + Repeat("\u00AD", 500'000) + ".example",
      "x" + Repeat("\u0301\u0316", 250'000) + ".e.example",
      Repeat("\u00FC.", 300'000) + "e.example"};
  for (const std::string& url : listed) {
    EXPECT_EQ(VerdictName(screener.Check(url).verdict), "blocked")
        << url.substr(0, 40);
  }
  EXPECT_EQ(Describe(screener.Check("b.example" + Repeat("/y", 500'000))),
            "clean");
  EXPECT_THAT(
      ErrorOf(
          screener.Check("http://ok.example/" + std::string(kMaxUrlBytes, 'x'))
              .cause),
      HasSubstr("2 MiB"));
}

TEST(FastPath, NeverClearsAUrlThatOnlyStartsAlike) {
  ForEachVectorTarget([] {
    for (size_t size = 1; size < 70; ++size) {
      const std::string ok = "http://" + std::string(size, 'a') + ".test";
      const Screener screener(
          MakeDatabase({ok + "s", ok + ".bad.example", "bad.example"}));
      ASSERT_EQ(Describe(screener.Check(ok)), "clean");
      ASSERT_EQ(Describe(screener.Check(ok + "/")), "clean");
      for (const std::string rest :
           {"s", "s/", ".bad.example/", "@bad.example/", ":1@bad.example"}) {
        EXPECT_EQ(screener.Check(ok + rest).verdict, Verdict::kBlocked)
            << ok << rest;
      }
      EXPECT_EQ(
          screener.Check(ok + "/" + std::string(kMaxUrlBytes, 'x')).verdict,
          Verdict::kInvalid);
      EXPECT_EQ(screener.Check(std::string(size, '\0')).verdict,
                Verdict::kInvalid);
    }
  });
}

TEST(FastPath, LeavesEverySpellingOfAListedPathToTheMatcher) {
  ForEachVectorTarget([] {
    for (size_t size = 1; size < 140; ++size) {
      const std::string name(size, 'k');
      const Screener screener(
          MakeDatabase({"a.test/" + name + "/b", "a.test/get?id=" + name,
                        "a.test/?" + name, "a.test/p" + name + "*z"}));
      const std::string upper(size, 'K');
      const Entries urls = {
          "a.test/" + name + "/b",
          "http://w.a.test:81/" + upper + "/B/c?d",
          "a.test/ok/x/../../" + name + "/b",
          "a.test/" + name + "/%62",
          "a.test/" + name + "\\b",
          "a.test//" + name + "/./b#",
          "a.test/" + name + "/b\t ",
          "a.test/get?id=" + name,
          "a.test/GET/?ID=" + upper + "&x=%41",
          "a.test/get?i%64=" + name,
          "a.test/get?id=" + name + "\n",
          "a.test/get?id=" + name + "#x",
          "a.test?" + name,
          "a.test/?" + name + "&",
          "a.test/p" + name + "yz",
          "https://www.youtube.com/Redirect?q=a.test/" + name + "/b",
          "https://www.youtube.com/x/../redirect?q=a.test/" + name + "/b"};
      std::vector<Result> results(urls.size());
      screener.CheckBatch(
          std::vector<std::string_view>(urls.begin(), urls.end()), results);
      for (size_t i = 0; i < urls.size(); ++i) {
        ASSERT_EQ(results[i].verdict, Verdict::kBlocked) << urls[i];
        ASSERT_EQ(screener.Check(urls[i]).verdict, Verdict::kBlocked)
            << urls[i];
      }
      ASSERT_EQ(Describe(screener.Check("a.test/get?id=" + name + "x")),
                "clean");
    }
  });
}

TEST(Counters, ShowThatAPopularBlockIsReadOnce) {
  const TempDir folder;
  const Entries names = Names("bad", 200'000);
  const Screener screener =
      Must(Screener::Open(folder.Write("db", DatabaseBytes(names, {}, 0))));
  const auto reads_for = [&](const std::string& url) {
    const uint64_t before = screener.counters().disk_accesses;
    EXPECT_EQ(screener.Check(url).verdict, Verdict::kBlocked);
    return screener.counters().disk_accesses - before;
  };
  // A hundred hosts have every other visit. The rest would flush any cache.
  uint64_t popular = 0;
  uint64_t others = 0;
  for (size_t i = 100; i < 20'000; ++i) {
    popular += reads_for(names[i % 100]);
    others += reads_for(names[i]);
  }
  EXPECT_LE(popular, 100);
  EXPECT_GT(others, 10'000);
}

TEST(Batches, OverwriteEarlierResultsAndOutliveBadUrls) {
  const Screener screener(MakeDatabase({"a.example"}));
  std::vector<std::string_view> urls = {"a.example", "mailto:x", "b.example",
                                        ""};
  std::vector<Result> results(urls.size());
  screener.CheckBatch(urls, results);
  std::reverse(urls.begin(), urls.end());
  screener.CheckBatch(urls, results);
  EXPECT_EQ(Describe(results[0]), "invalid");
  EXPECT_EQ(Describe(results[1]), "clean");
  EXPECT_OK(results[1].cause);
  EXPECT_EQ(Describe(results[2]), "invalid");
  EXPECT_EQ(Describe(results[3]), "blocked a.example block");
}

TEST(Counters, TellAccessesFromThoseAvoided) {
  const TempDir folder;
  // With every bit set, the filter passes each name.
  Entries block = Names("bad", 100);
  block.emplace_back("192.0.2.0/24");
  const Screener tiny =
      Must(Screener::Open(folder.Write("tiny", DatabaseBytes(block, {}, 8))));
  const Screener roomy = Must(
      Screener::Open(folder.Write("roomy", DatabaseBytes(block, {}, 100'000))));
  for (const char* url :
       {"bad1.example", "ok.example", "ok.test", "mailto:x"}) {
    EXPECT_EQ(Describe(tiny.Check(url)), Describe(roomy.Check(url)));
  }
  roomy.Check("192.0.2.1");
  const auto costs = [](const Counters& c) {
    return std::vector{c.urls,
                       c.blocked,
                       c.clean,
                       c.invalid,
                       c.accesses_avoided,
                       c.false_positives,
                       c.disk_accesses + c.cache_hits};
  };
  EXPECT_THAT(costs(tiny.counters()),
              ::testing::ElementsAre(4, 1, 2, 1, 0, 2, 3));
  EXPECT_THAT(costs(roomy.counters()),
              ::testing::ElementsAre(5, 2, 2, 1, 3, 0, 1));
}

TEST(Modes, FilterOnlyAndPreloadNeverReadTheFile) {
  const TempDir folder;
  const std::string path =
      folder.Write("db", DatabaseBytes({"a.example", "192.0.2.0/24"}));
  const Screener filter_only =
      Must(Screener::Open(path, {.filter_only = true}));
  const Screener preloaded = Must(Screener::Open(path, {.preload = true}));
  folder.Write("db", "");
  EXPECT_EQ(ErrorOf(filter_only.Check("a.example").cause),
            "the exact rules were not consulted");
  EXPECT_EQ(Describe(filter_only.Check("a.example")), "maybe");
  EXPECT_EQ(Describe(filter_only.Check("b.example")), "clean");
  EXPECT_EQ(Describe(filter_only.Check("192.0.2.1")),
            "blocked 192.0.2.0/24 block");
  EXPECT_EQ(Describe(preloaded.Check("a.example")), "blocked a.example block");
  EXPECT_EQ(
      filter_only.counters().disk_accesses + preloaded.counters().disk_accesses,
      0);
}

}  // namespace
}  // namespace urlsieve::testing
