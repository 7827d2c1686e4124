// What edges make of honest publications.
#include <map>
#include <set>

#include "fleet/fixture.h"
#include "support/generator.h"
#include "support/shell.h"
#include "urlsieve/compiler.h"

namespace urlsieve::testing {
namespace {

using ::testing::Each;
using ::testing::EndsWith;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::SizeIs;

using Updates = WithFleet;

// Feeds of every role, whose entries and details change, and which come, go and
// change places.
class ChangingFeeds {
 public:
  explicit ChangingFeeds(Generator& generator) : generator_(generator) {}

  Database Next() {
    Compiler compiler({.filter = {.bits = 1 << 20}});
    if (generator_.OneIn(4)) std::ranges::rotate(names_, names_.begin() + 1);
    for (const std::string& name : names_) {
      std::map<std::string, Details>& entries = feeds_[name];
      std::erase_if(entries, [&](const auto&) { return generator_.OneIn(4); });
      for (const std::string& entry : generator_.Many(3, &Generator::Entry)) {
        entries[entry] = {generator_.Pick({"", "", "worm", "phish"}), "", 0,
                          generator_.OneIn(8) ? 86400 : 0};
      }
      if (!generator_.OneIn(8)) Add(name, entries, compiler);
    }
    return Must(std::move(compiler).Build()).database;
  }

 private:
  static void Add(const std::string& name,
                  const std::map<std::string, Details>& entries,
                  Compiler& compiler) {
    std::string text = "# urlsieve rules\n";
    for (const auto& [entry, details] : entries) {
      if (name == "published") {
        text += (details.threat.empty() ? "" : "@@") + entry + "\n";
      } else {
        EXPECT_OK(compiler.AddRule(
            entry,
            {.allow = name == "allow", .log = name == "log", .name = name},
            details));
      }
    }
    if (name != "published") return;
    EXPECT_OK(compiler.AddText(text + "padding.example\n",
                               {.trust = true, .name = name}));
  }

  Generator& generator_;
  Entries names_ = {"block", "more", "log", "allow", "published"};
  std::map<std::string, std::map<std::string, Details>> feeds_;
};

std::multiset<std::string> ListingsOf(const Database& database) {
  std::multiset<std::string> all;
  EXPECT_OK(database.ForEachListing([&all](const urlsieve::Listing& listing) {
    all.insert(absl::StrCat(listing.rule, " ", listing.feed, " ",
                            listing.action, " ", listing.details.threat,
                            listing.details.expires));
  }));
  return all;
}

void ExpectAsCompiled(const Screener& edge, const Database& compiled,
                      const Entries& urls) {
  const Screener fresh(compiled);
  for (const std::string& url : urls) {
    const Result result = edge.Check(url);
    const Result expected = fresh.Check(url);
    ASSERT_EQ(Describe(result), Describe(expected)) << url;
    ASSERT_TRUE(result.listings == expected.listings) << url;
  }
  EXPECT_EQ(edge.database()->info().id, compiled.info().id);
  EXPECT_TRUE(edge.database()->info().feeds == compiled.info().feeds);
  EXPECT_EQ(ListingsOf(*edge.database()), ListingsOf(compiled));
}

TEST_F(Updates, LeaveEveryEdgeAsAFreshCompileWould) {
  Generator generator(1);
  ChangingFeeds feeds(generator);
  Publish(feeds.Next());
  Screener eager = Must(Open());
  Screener absent = Must(Open({.preload = true}));
  options_.cache_dir = dir_.Path("cache");
  int bases = 0;
  for (int update = 0; update < 120 && !HasFailure(); ++update) {
    SCOPED_TRACE(update);
    const Database compiled = feeds.Next();
    bases += Publish(compiled).new_base_reason.empty() ? 0 : 1;
    const Entries urls = generator.Many(200, &Generator::Visit);
    EXPECT_TRUE(Must(eager.Reload()));
    ExpectAsCompiled(eager, compiled, urls);
    if (!generator.OneIn(10)) continue;
    EXPECT_TRUE(Must(absent.Reload()));
    ExpectAsCompiled(absent, compiled, urls);
    ExpectAsCompiled(Must(Open()), compiled, urls);
  }
  EXPECT_GT(bases, 0);
  EXPECT_LT(bases, 10);
}

TEST_F(Updates, CostOneRequestForWhatIsNewHoweverLongTheAbsence) {
  Entries entries = Names("old", 2000);
  Publish(entries);
  Screener edge = Must(Open());
  for (const int updates : {1, 1, 20}) {
    uint64_t bytes = 0;
    for (const std::string& name :
         Names(absl::StrCat("new", entries.size(), "-"), updates)) {
      entries.push_back(name);
      bytes += Publish(entries).download_bytes;
    }
    server_.TakeRequests();
    EXPECT_TRUE(Must(edge.Reload()));
    const std::vector<Request> requests = server_.TakeRequests();
    ASSERT_THAT(requests, SizeIs(2));
    EXPECT_EQ(requests[1].last + 1 - requests[1].first, bytes);
    EXPECT_LT(bytes, 200 * updates);
    EXPECT_TRUE(Blocks(edge, entries.back()));
  }
}

TEST_F(Updates, AnEdgeGoesOnWhenStaleAndSaysSo) {
  publishing_.valid_for = std::chrono::seconds(2);
  Publish({"bad.example"});
  options_.cache_dir = dir_.Path("cache");
  Screener edge = Must(Open());
  EXPECT_TRUE(Eventually([&] { return Must(edge.sources())[0].is_stale(); }));
  EXPECT_FALSE(Must(edge.Reload()));
  EXPECT_TRUE(Blocks(edge, "bad.example"));
  EXPECT_EQ(Describe(edge.Check("ok.example")), "clean");
  std::string told;
  const Screener restarted =
      Must(Open({.on_reload_error = [&](const absl::Status& error) {
        told = ErrorOf(error);
      }}));
  EXPECT_THAT(told, HasSubstr("stale"));
  EXPECT_EQ(Describe(restarted.Check("ok.example")), "clean");

  // With no past, it cannot tell this from a replay.
  options_.cache_dir = "";
  Screener newcomer = Must(Open());
  EXPECT_TRUE(Blocks(newcomer, "bad.example"));
  EXPECT_THAT(ErrorOf(newcomer.Check("ok.example").cause),
              HasSubstr("may be a replay"));
  EXPECT_THAT(ErrorOf(OpenRemoteDatabase(server_.url(), options_)),
              HasSubstr("may be a replay"));

  publishing_.valid_for = std::chrono::hours(1);
  EXPECT_EQ(Publish({"bad.example"}).download_bytes, 0);
  for (Screener* screener : {&edge, &newcomer}) {
    EXPECT_FALSE(Must(screener->Reload()));
    EXPECT_FALSE(Must(screener->sources())[0].is_stale());
    EXPECT_EQ(Describe(screener->Check("ok.example")), "clean");
  }
}

TEST_F(Updates, OldFilesGoOnceNoValidManifestNamesThem) {
  publishing_.valid_for = std::chrono::seconds(2);
  dir_.Write("www/index.html", "not ours");
  Publish(Names("a", 2000));
  Publish(Names("a", 2001));
  Screener edge = Must(Open());
  const Publication last_of_its_base = Publish(Names("a", 2002));
  EXPECT_EQ(Publish(Names("b", 2000)).new_base_reason, "the deltas have grown");
  EXPECT_TRUE(Blocks(edge, "a7.example"));

  EXPECT_TRUE(Eventually(
      [&] { return std::time(nullptr) >= last_of_its_base.valid_until; }));
  EXPECT_EQ(Publish(Names("b", 2000)).files_removed, 4);
  EXPECT_THAT(Files(), ::testing::UnorderedElementsAre(
                           "manifest", ".retired", "index.html",
                           EndsWith(".sieve"), EndsWith(".digests")));
  EXPECT_EQ(Describe(edge.Check("a1007.example")), "maybe");
  EXPECT_TRUE(Must(edge.Reload()));
  EXPECT_TRUE(Blocks(edge, "b7.example"));
}

TEST_F(Updates, KeysCanBeRotatedAndALostFolderMadeAgain) {
  Publish({"a.example"});
  ASSERT_OK(GenerateKeys(dir_.Path("next")));
  options_.public_key_files.push_back(dir_.Path("next.pub"));
  Screener edge = Must(Open());
  publishing_.key_file = dir_.Path("next.key");
  EXPECT_THAT(Publish({"b.example"}).new_base_reason, HasSubstr("another key"));
  EXPECT_TRUE(Must(edge.Reload()));
  Publish({"b.example", "c.example"});
  EXPECT_TRUE(Must(edge.Reload()));

  std::filesystem::remove_all(www_);
  Publish({"b.example"});
  Publish({"b.example", "d.example", "e.example"});
  EXPECT_TRUE(Must(edge.Reload()));
  EXPECT_EQ(DescribeAll(edge, {"c.example", "d.example"}),
            (Entries{"clean", "blocked d.example block"}));
}

TEST_F(Updates, WithACacheAnEdgeStartsInAnOutage) {
  Publish(Names("old", 2000));
  Entries entries = Names("old", 1999);
  entries.emplace_back("new.example");
  Publish(entries);
  options_.cache_dir = dir_.Path("cache");
  for (const bool preload : {false, true}) {
    server_.SetFault(nullptr);
    Must(Open({.preload = preload}));
    server_.TakeRequests();
    Must(Open({.preload = preload}));
    EXPECT_THAT(server_.TakeRequests(),
                Each(Field(&Request::file, "manifest")));

    server_.SetFault([](const Request&, Reply& reply) { reply.status = 503; });
    const Screener edge = Must(Open({.preload = preload}));
    EXPECT_THAT(ErrorOf(Must(edge.sources())[0].error), HasSubstr("HTTP 503"));
    EXPECT_EQ(DescribeAll(edge, {"new.example", "ok.example", "old7.example",
                                 "old1999.example"}),
              (Entries{"blocked new.example block", "clean",
                       preload ? "blocked old7.example block" : "maybe",
                       preload ? "clean" : "maybe"}));
  }
}

TEST_F(Updates, ACacheThatIsDamagedLostOrUnwritableStopsNoUpdate) {
  Publish({"a.example"});
  Publish({"a.example", "b.example"});
  options_.cache_dir = dir_.Path("cache");
  Must(Open());
  Shell(dir_,
        "for f in cache/*/*.*; do printf x | dd of=$f bs=1 seek=9 "
        "conv=notrunc; done");
  Screener edge = Must(Open());
  EXPECT_TRUE(Blocks(edge, "b.example"));

  std::filesystem::remove_all(options_.cache_dir);
  dir_.Write("cache", "in the way");
  Publish({"c.example"});
  EXPECT_THAT(ErrorOf(edge.Reload()), HasSubstr("Not a directory"));
  EXPECT_TRUE(Blocks(edge, "c.example"));
  std::filesystem::remove(options_.cache_dir);
  EXPECT_OK(edge.Reload().status());
  Publish({"d.example"});
  EXPECT_OK(edge.Reload().status());
  EXPECT_EQ(Shell(dir_, "ls cache/* | wc -l").out, "4\n");
  server_.SetFault([](const Request&, Reply& reply) { reply.status = 503; });
  EXPECT_TRUE(Blocks(Must(Open()), "d.example"));
}

TEST_F(Updates, EveryCommandTakesAPublishedFolder) {
  dir_.Write("a", "a.example\n");
  const Outcome made = Shell(dir_, R"(set -e; umask 0
      urlsieve keygen -o k; stat -c %a k.key
      urlsieve compile a -o db >/dev/null; urlsieve publish db www --key k.key
      cp db old; echo b.example >>a
      urlsieve compile a -o db >/dev/null; urlsieve publish db www --key k.key --valid-for 7d)");
  EXPECT_THAT(
      made.out,
      ::testing::ContainsRegex(
          "\n600\nwww: a new base.*\nwww: a delta, of 1 listing added"));
  const std::string edge =
      server_.url() + "/ --public-key k.pub --cache-dir cache --timeout 60";
  for (const auto& [command, output] : std::map<std::string, std::string>{
           {"check b.example -d ", "blocked"},
           {"explain b.example -d ", "blocked"},
           {"scan - -d ", "blocked"},
           {"squid -d ", "Listed"},
           {"inspect --verify ", "2 block"},
           {"export --format hosts ", "b.example"},
           {"diff old ", "b.example"},
           {"tune -d ", "bloom"}}) {
    const Outcome outcome = Shell(
        dir_, absl::StrCat("urlsieve ", command, edge), "http://b.example/\n");
    EXPECT_THAT(outcome.out, HasSubstr(output)) << command << outcome.err;
  }
  for (const auto& [command, error] : std::map<std::string, std::string>{
           {"keygen -o k", "k.key: File exists"},
           {"publish db www --key k.pub", "not a secret key"},
           {"publish db www --key k.key --valid-for 24", "not a time"},
           {"check a.example -d db --public-key k.pub",
            "for the URL of a published folder"},
           {"check a.example --public-key k.key -d " + server_.url(),
            "not a public key"},
           {"check a.example -d " + server_.url() + "/",
            "needs --public-key"}}) {
    const Outcome outcome = Shell(dir_, "urlsieve " + command);
    EXPECT_EQ(outcome.exit_code, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr(error));
  }
}

}  // namespace
}  // namespace urlsieve::testing
