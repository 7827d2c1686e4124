#include "squid/helper.h"

#include <gmock/gmock.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <latch>
#include <list>

#include "base/replace_file.h"
#include "remote/mock_server.h"
#include "support/databases.h"
#include "support/status.h"

namespace urlsieve::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::Contains;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::MatchesRegex;
using ::testing::Not;
using ::testing::StartsWith;

class HelperTest : public ::testing::Test {
 protected:
  HelperTest() {
    Publish({"bad.example", "files.example/a?b", "[2001:db8::1]"});
  }

  void Publish(const Entries& rules) const {
    EXPECT_OK(ReplaceFile(dir_.Path("db"),
                          DatabaseBytes(rules, {"fine.bad.example"})));
  }
  std::string Read(const std::string& name) const {
    return fs::exists(dir_.Path(name)) ? ReadFile(dir_.Path(name)) : "";
  }
  bool Shows(const std::string& name, const std::string& text) const {
    return Eventually([&] { return Read(name).contains(text); });
  }
  static bool Becomes(const Helper& helper, const std::string& url,
                      const std::string& code) {
    return Eventually([&] { return helper.Code(url) == code; });
  }

  TempDir dir_;
};

TEST_F(HelperTest, AnswersEachFormOfRequest) {
  const std::string listed =
      "OK message=Listed:%20bad.example%20%28block%29 "
      "log=blocked%20bad.example%20%28block%29";
  const std::string unsure =
      "OK message=This%20URL%20could%20not%20be%20checked log=invalid%20";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"http://bad.example/ -", listed},
      {"http://bad.example/", listed},
      {"7 http://bad.example/ -\r", "7 " + listed},
      {"18446744073709551615 bad.example:443 -",
       "18446744073709551615 " + listed},
      {"7 ftp://bad.example/%zz% 192.0.2.1 GET", "7 " + listed},
      {"7 %5B2001:db8::1%5D:443 -",
       "7 OK message=Listed:%20%5B2001:db8::1%5D%20%28block%29 "
       "log=blocked%20%5B2001:db8::1%5D%20%28block%29"},
      {"0 http://ok.example/ -", "0 ERR"},
      {"192.0.2.1:443 -", "ERR"},
      {"fine.bad.example:443 -",
       "ERR log=allowed%20fine.bad.example%20%28allow%29"},
      // Decoded twice, the first would be on ok.example and the second listed.
      {"http://ok.example%252F@bad.example/ -", listed},
      {"http://files.example/a%253Fb -", "ERR"},
      {"7 gopher://bad.example/ -", "7 ERR"},
      {"7 urn:isbn:0 -", "7 ERR"},
      {"7 HTTP://bad.example:x/ -",
       "7 " + unsure + "the%20port%20is%20not%20a%20number"},
      {"7 bad.example:x -", "7 " + unsure + "not%20a%20web%20scheme"},
      {"7 - -", "7 " + unsure + "no%20host"},
      {"7 ", "7 " + unsure + "no%20host"},
      {" ", unsure + "no%20host"},
      {std::string("7 http://ok.example/\0\r\xFF%0A8%20OK -", 34), "7 ERR"}};
  const Helper helper(dir_, "-d db");
  std::string requests;
  std::string replies;
  for (const auto& [request, reply] : cases) {
    EXPECT_EQ(helper.Ask(request), reply) << request;
    requests += request + "\n";
    replies += reply + "\n";
  }
  EXPECT_EQ(Shell(dir_, "urlsieve squid -d db", requests).out, replies);
}

TEST_F(HelperTest, BlocksWhatItIsUnsureOfUnlessTold) {
  const Helper strict(dir_, "-d db --filter-only");
  const Helper lenient(dir_, "-d db --filter-only --pass-unsure");
  EXPECT_THAT(strict.Ask("bad.example:443 -"),
              MatchesRegex("OK .* log=maybe.*"));
  EXPECT_THAT(lenient.Ask("bad.example:443 -"), StartsWith("ERR log=maybe"));
  EXPECT_THAT(lenient.Ask("http:// -"), StartsWith("ERR log=invalid"));
  EXPECT_EQ(Helper(dir_, "-d db --pass-unsure").Code("bad.example"), "OK");
}

TEST_F(HelperTest, DeniesAHostThatSquidReadsOtherwise) {
  const Helper helper(dir_, "-d db --pass-unsure");
  for (const char* url :
       {"http://ok.example%5C.bad.example/",
        "http://ok.example%5C@bad.example/", "ok.example%5C.bad.example:443",
        "ok.example/.bad.example:443", "ok.example?.bad.example:443",
        "ok.example%23.bad.example:443"}) {
    EXPECT_EQ(helper.Code(url), "OK") << url;
  }
  EXPECT_EQ(helper.Code("http://ok.example/a%5Cb?c:443"), "ERR");
}

TEST_F(HelperTest, RefusesAHugeLineInConstantMemory) {
  const Helper helper(dir_, "-d db");
  const auto peak_kib = [&] {
    std::ifstream status("/proc/" + std::to_string(helper.pid()) + "/status");
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    long kib = 0;
    status >> kib;
    return kib;
  };
  const std::string megabyte(1'000'000, 'a');
  const auto ask_long = [&](int megabytes) {
    helper.Send("5 http://ok.example/");
    for (int i = 0; i < megabytes; ++i) helper.Send(megabyte);
    return helper.Ask(" -");
  };
  EXPECT_EQ(ask_long(2), "5 ERR");
  const long before = peak_kib();
  EXPECT_THAT(ask_long(300), MatchesRegex("5 OK .*limit%20of%202%20MiB.*"));
  EXPECT_THAT(helper.Ask("6 bad.example:443 -"),
              StartsWith("6 OK message=Listed"));
  EXPECT_GT(before, 0);
  EXPECT_LT(peak_kib() - before, 32 << 10);
}

TEST_F(HelperTest, NamesAndRulesStayTextInRepliesAndMetrics) {
  const std::string url = "long.example/" + std::string(60'000, '~');
  dir_.Write("lists/a\"} 9\n\\ log=\xFF", url + "\n");
  EXPECT_THAT(
      Helper(dir_, "--block lists --metrics m").Ask(url),
      MatchesRegex("OK message=[^ =\"]+ log=blocked%20long.example/(%7E){987}"
                   "\\.\\.\\.%20%28a%22%7D%209%250A%5C%20log%3D%25FF%29"));
  EXPECT_THAT(
      SplitLines(Read("m")),
      Contains(R"(urlsieve_feed_hits_total{feed="a\"} 9%0A\\ log=%FF"} 1)"));
}

TEST_F(HelperTest, FollowsTheDatabaseAndKeepsTheLastGoodOne) {
  {
    const Helper helper(dir_, "-d db --metrics m");
    EXPECT_EQ(helper.Code("new.example"), "ERR");
    Publish({"new.example"});
    EXPECT_TRUE(Becomes(helper, "new.example", "OK"));
    EXPECT_EQ(helper.Code("bad.example"), "ERR");

    EXPECT_OK(ReplaceFile(dir_.Path("db"), "junk"));
    EXPECT_TRUE(Shows("log", "urlsieve: db: "));
    EXPECT_THAT(helper.Ask("new.example"), HasSubstr("Listed"));
    Publish({"bad.example"});
    EXPECT_TRUE(Becomes(helper, "bad.example", "OK"));
    EXPECT_TRUE(Shows("m", "\nurlsieve_reloads_total 2\n"));
  }
  EXPECT_EQ(SplitLines(Read("log")).size(), 1);
  EXPECT_THAT(Read("m"),
              ContainsRegex("\nurlsieve_reload_failures_total [1-9]"));
}

TEST_F(HelperTest, FollowsListsAndFolders) {
  dir_.Write("block/first", "first.example\n");
  dir_.Write("allow", "");
  const Helper helper(dir_, "-d db --block block --allow allow");
  EXPECT_EQ(helper.Code("first.example"), "OK");
  dir_.Write("block/more/second", "second.example\n");
  EXPECT_TRUE(Becomes(helper, "second.example", "OK"));
  dir_.Write("allow", "bad.example\n");
  EXPECT_TRUE(Becomes(helper, "bad.example", "ERR"));

  fs::remove_all(dir_.Path("block"));
  EXPECT_TRUE(Shows("log", "block: No such file"));
  EXPECT_EQ(helper.Code("first.example"), "OK");
}

TEST_F(HelperTest, KeepsAListThatAnErrorBodyReplacesAndLogsOneThatIsCleared) {
  dir_.Write("list", "first.example\n");
  const Helper helper(dir_, "--block list --metrics m");
  EXPECT_EQ(helper.Code("first.example"), "OK");
  EXPECT_OK(ReplaceFile(dir_.Path("list"), "404: Not Found"));
  EXPECT_TRUE(Shows("log", "list: holds no rule"));
  EXPECT_TRUE(
      Shows("m", R"(urlsieve_source_failing{helper="1",source="list"} 1)"));
  EXPECT_EQ(helper.Code("first.example"), "OK");
  EXPECT_OK(ReplaceFile(dir_.Path("list"), "# nothing\n"));
  EXPECT_TRUE(Becomes(helper, "first.example", "ERR"));
  EXPECT_THAT(Read("log"), HasSubstr("list: has been cleared"));
}

TEST_F(HelperTest, WritesItsLastMetricsOnSigterm) {
  const Helper helper(dir_, "-d db --metrics m");
  EXPECT_EQ(helper.Code("bad.example"), "OK");
  kill(helper.pid(), SIGTERM);
  siginfo_t ended{};
  waitid(P_PID, helper.pid(), &ended, WEXITED | WNOWAIT);
  EXPECT_THAT(Read("m"), HasSubstr("\nurlsieve_blocked_total 1\n"));
}

TEST_F(HelperTest, CheckFollowsTooWhileItReadsAStream) {
  dir_.Write("list", "first.example\n");
  dir_.Write("next", DatabaseBytes({"new.example"}));
  const Outcome outcome = Shell(dir_, R"(
      touch out
      until_blocked() { until grep -q "blocked.$1" out; do echo $1; sleep 0.02; done; }
      { until_blocked first.example
        mv next db; until_blocked new.example
        echo second.example >>list; until_blocked second.example
        echo piped.example
      } | timeout 60 urlsieve check -d db --block list --block <(echo piped.example) >out
      tail -1 out)");
  EXPECT_THAT(outcome.out, StartsWith("blocked\tpiped.example"));
}

TEST_F(HelperTest, NothingWaitsForASlowServer) {
  std::atomic<bool> is_stalled = false;
  std::latch go_on(1);
  MockServer server(Read("db"));
  dir_.Write("list", "");
  const Helper helper(
      dir_, "--block list --metrics m --timeout 600 --poll-interval 0.01 -d " +
                server.url());
  EXPECT_EQ(helper.Code("bad.example"), "OK");
  server.SetFault([&](const Request&, Reply&) {
    is_stalled = true;
    go_on.wait();
  });
  EXPECT_TRUE(Eventually([&] { return is_stalled.load(); }));
  dir_.Write("list", "first.example\n");
  EXPECT_TRUE(Becomes(helper, "first.example", "OK"));
  EXPECT_EQ(helper.Code("ok.example"), "ERR");

  server.Publish(DatabaseBytes({"new.example"}));
  go_on.count_down();
  EXPECT_TRUE(Becomes(helper, "new.example", "OK"));
}

TEST_F(HelperTest, ReadsListsAgainOnHangup) {
  dir_.Write("list", "first.example\nword\n");
  const Helper helper(dir_, "--block list");
  EXPECT_EQ(helper.Code("first.example"), "OK");
  const std::string skipped = Read("log");
  EXPECT_THAT(skipped, HasSubstr("skipped 1"));
  kill(helper.pid(), SIGHUP);
  EXPECT_TRUE(Shows("log", skipped + skipped));
  EXPECT_EQ(helper.Code("first.example"), "OK");
}

TEST_F(HelperTest, IsBrokenUntilItHasEveryFile) {
  const Helper helper(dir_, "-d later --block list --pass-unsure");
  EXPECT_EQ(helper.Ask("3 ok.example:443 -"),
            "3 BH message=The%20blocklist%20is%20not%20available");
  fs::rename(dir_.Path("db"), dir_.Path("later"));
  EXPECT_TRUE(Shows("log", "list: No such file"));
  EXPECT_EQ(helper.Code("ok.example"), "BH");
  dir_.Write("list", "first.example\n");
  EXPECT_TRUE(Becomes(helper, "first.example", "OK"));
}

TEST_F(HelperTest, MetricsSumOverHelpersAndRestarts) {
  fs::last_write_time(dir_.Path("db"), fs::file_time_type::clock::now() -
                                           std::chrono::seconds(5000));
  {
    std::list<Helper> helpers;
    for (int i = 0; i < 4; ++i) helpers.emplace_back(dir_, "-d db --metrics m");
    for (const Helper& helper : helpers) helper.Code("bad.example");
    EXPECT_TRUE(Shows("m", "\nurlsieve_blocked_total 4\n"));
    EXPECT_THAT(Read("m"),
                ContainsRegex("age_seconds..?elper=\"1\". 50[0-9][0-9]\n"));
    EXPECT_THAT(Read("m"), HasSubstr("\nurlsieve_ready{helper=\"4\"} 1\n"));
    for (const Helper& helper : helpers) helper.Code("ok.example");
  }
  Shell(dir_, R"(for i in {1..20}; do
                   urlsieve squid -d db --metrics m <<<bad.example &
                 done; wait)");
  Helper(dir_, "-d missing --metrics m").Code("bad.example");
  EXPECT_THAT(
      SplitLines(Read("m")),
      IsSupersetOf({"# TYPE urlsieve_urls_total counter",
                    "urlsieve_urls_total 28", "urlsieve_clean_total 4",
                    "urlsieve_feed_hits_total{feed=\"block\"} 24",
                    "urlsieve_declined_total 1", "# TYPE urlsieve_ready gauge",
                    "urlsieve_ready{helper=\"1\"} 0"}));
  EXPECT_THAT(Read("m"), Not(ContainsRegex("age_seconds|helper=\"2")));
}

TEST_F(HelperTest, MetricsNeverCostAnAnswerOrAFile) {
  const std::string database = Read("db");
  EXPECT_EQ(Helper(dir_, "-d db --metrics db").Code("bad.example"), "OK");
  EXPECT_EQ(Read("db"), database);
  EXPECT_THAT(Read("log"), HasSubstr("db: holds something other"));
  EXPECT_EQ(Helper(dir_, "-d db --metrics no/m").Code("bad.example"), "OK");
  EXPECT_THAT(Read("log"), HasSubstr("no/m.lock: No such file"));
}

TEST_F(HelperTest, ExitsOnlyOverWhatCannotComeRight) {
  for (const auto& [arguments, error] :
       {std::pair("", "nothing to screen against"),
        {"-d db --block -", "must be files"},
        {"-d db --allow <(true)", "must be files"},
        {"-d db >/dev/full", "cannot write to standard output"}}) {
    const Outcome outcome =
        Shell(dir_, std::string("urlsieve squid ") + arguments, "ok.example\n");
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr(error));
  }
}

}  // namespace
}  // namespace urlsieve::testing
