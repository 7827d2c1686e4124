#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "base/strings.h"
#include "support/databases.h"
#include "support/files.h"
#include "support/shell.h"
#include "support/status.h"
#include "urlsieve/compare.h"

namespace urlsieve::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr char kZeekHeader[] =
    "#separator \\x09\n#fields\tts\tid.orig_h\tid.resp_h\thost\turi\n";

std::string Squid(int second, const std::string& client,
                  const std::string& url) {
  return Concat(1798884000 + second, ".123     45 ", client,
                " TCP_MISS/200 512 GET ", url,
                " - HIER_DIRECT/192.0.2.1 text/html\n");
}

class Hunt : public ::testing::Test {
 protected:
  void SetUp() override {
    folder_.Write("feed", "bad.example\nfiles.example/kit?id=7\n203.0.113.9\n");
    ASSERT_EQ(Run("urlsieve compile feed -o db").exit_code, 0);
  }

  Outcome Run(const std::string& script, std::string_view input = "") {
    return Shell(folder_, script, input);
  }

  // "LINE CLIENT TIME URL" of each hit.
  std::vector<std::string> Hits(const std::string& log,
                                const std::string& options = "") {
    std::vector<std::string> hits;
    for (const std::string& line :
         SplitLines(Run("urlsieve hunt -d db --json " + options, log).out)) {
      const auto hit = nlohmann::json::parse(line);
      const auto text = [&hit](const char* name) {
        return hit[name].is_null() ? "-" : hit[name].get<std::string>();
      };
      hits.push_back(Concat(hit["line"].get<int>(), " ", text("client"), " ",
                            text("time"), " ", text("url")));
    }
    return hits;
  }

  TempDir folder_;
};

TEST_F(Hunt, KnowsEachKindOfLog) {
  const std::string zeek =
      R"({"ts":1798884000.5,"id.orig_h":"192.0.2.7","id.resp_h":"203.0.113.9",)";
  const std::string eve =
      R"({"timestamp":"2027-01-02T11:00:00.5+0100","flow_id":1,"src_ip":"192.0.2.7","src_port":50000,"dest_ip":"192.0.2.1","dest_port":53,)";
  const std::string kit = "files.example/kit?id=7";
  const std::vector<std::tuple<std::string, int, std::string>> cases = {
      {Concat(kZeekHeader,
              "1798884000.5\t192.0.2.7\t192.0.2.1\tfiles.example\t/kit?id=7\n"),
       3, kit},
      {Concat(kZeekHeader, "1798884000.5\t192.0.2.7\t203.0.113.9\t-\t/x\n"), 3,
       "203.0.113.9/x"},
      {"#fields\tts\tid.orig_h\tquery\n1798884000.5\t192.0.2.7\tbad.example\n",
       2, "bad.example"},
      {"#fields\tts\tid.orig_h\tserver_name\n1798884000.5\t192.0.2.7\tbad."
       "example\n",
       2, "bad.example"},
      {zeek + R"("host":"files.example","uri":"\/kit?id=7"})", 1, kit},
      {zeek + R"("query":"bad.example"})", 1, "bad.example"},
      {zeek + R"("server_name":"bad.example"})", 1, "bad.example"},
      {eve +
           R"("event_type":"http","http":{"hostname":"files.example","url":"/kit?id=7"}})",
       1, kit},
      {eve +
           R"("event_type":"dns","dns":{"type":"query","rrname":"bad.example"}})",
       1, "bad.example"},
      {eve +
           R"("event_type":"dns","dns":{"queries":[{"rrname":"ok.example"},{"rrname":"bad.example"}]}})",
       1, "bad.example"},
      {eve + R"("event_type":"tls","tls":{"sni":"bad.example"}})", 1,
       "bad.example"},
      {Squid(0, "192.0.2.7", "http://" + kit), 1, "http://" + kit},
      {R"(files.example:80 192.0.2.7 - - [02/Jan/2027:10:00:00 +0000] "GET /kit?id=7 HTTP/1.1" 200 5 "http://bad.example/" "a")"
       "\n",
       1, "files.example:80/kit?id=7"},
      {"#Version: 1.0\n#Fields: date time c-ip cs-host cs-uri-stem "
       "cs-uri-query\n"
       "2027-01-02 10:00:00 192.0.2.7 files.example /kit id=7\n",
       3, kit},
      {"Report\n\nTime;Client IP;URL\n2027-01-02 10:00:00;192.0.2.7;http://" +
           kit + "\n",
       4, "http://" + kit},
      {R"({"@timestamp":"2027-01-02T10:00:00Z","source":{"ip":"192.0.2.7"},"url":{"full":"bad.example"}})",
       1, "bad.example"},
  };
  for (const auto& [log, line, url] : cases) {
    EXPECT_THAT(Hits(log), ElementsAre(Concat(
                               line, " 192.0.2.7 2027-01-02T10:00:00Z ", url)))
        << log;
    EXPECT_THAT(Run("urlsieve check -d db -i -", log).out,
                HasSubstr("blocked\t" + url))
        << log;
  }
}

TEST_F(Hunt, ScreensBothReadingsOfATargetThatLooksLikeAHost) {
  EXPECT_THAT(Hits(R"({"host":"bad.example","uri":"index.php?a"})"),
              ElementsAre("1 - - bad.example/index.php?a"));
  EXPECT_THAT(Hits(R"({"host":"proxy.test","url":"bad.example/x"})"),
              ElementsAre("1 - - bad.example/x"));
  EXPECT_THAT(Hits(R"({"host":"bad.example","url":"bad.example/x"})"),
              ElementsAre("1 - - bad.example/x"));
}

TEST_F(Hunt, TakesTheFieldsThatItIsGiven) {
  EXPECT_THAT(Hits(R"({"a":{"b":"files.example"},"c":"/kit?id=7"})",
                   "--url '{a.b}{c}'"),
              ElementsAre("1 - - files.example/kit?id=7"));
  EXPECT_THAT(Hits("Jan 2 dnsmasq: query bad.example from x\n", "--url '{5}'"),
              ElementsAre("1 - - bad.example"));
}

TEST_F(Hunt, SaysWhyALogIsOfNoUse) {
  for (
      const auto& [log, why] : std::vector<std::pair<std::string, std::string>>{
          {R"({"a":"bad.example"})", "name the fields with --url"},
          {R"(192.0.2.7 - - [02/Jan/2027:10:00:00 +0000] "GET /x HTTP/1.1" 200 5)",
           "only a path"},
          {"Jan 2 kernel: hello there\n", "urlsieve scan"},
          {"", "is empty"}}) {
    const Outcome outcome = Run("urlsieve hunt -d db", log);
    EXPECT_EQ(outcome.exit_code, 2) << log;
    EXPECT_THAT(outcome.err, HasSubstr(why));
  }
}

TEST_F(Hunt, NamesWhatItCannotReadAndReadsTheRest) {
  const std::string json = R"({"url":"http://bad.example/"})"
                           "\n";
  const std::string row = "1\t192.0.2.7\t192.0.2.1\tbad.example\t/\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {json + json + R"({"url":"http://bad.ex)", "line 3 is cut short"},
      {json + "{\"url\"\n" + json, "line 2 is broken JSON"},
      {json + std::string(3 << 20, 'x') + "\n" + json,
       "line 2 is over the limit of 2 MiB"},
      {kZeekHeader + row + "1\t2\n" + row, "line 4 does not fit"},
      {kZeekHeader + row + row + row.substr(0, row.size() - 1),
       "line 5 is cut short"},
      {kZeekHeader + row +
           "#fields\tid.orig_h\turi\thost\n192.0.2.7\t/\tbad.example\n",
       "line 4 is a new header"},
  };
  for (const auto& [log, remark] : cases) {
    const Outcome outcome = Run("urlsieve hunt -d db", log);
    EXPECT_THAT(outcome.err,
                AllOf(HasSubstr(remark), HasSubstr(": 2 blocked;")));
    EXPECT_EQ(outcome.exit_code, 1);
    const int if_none_is_listed = remark.ends_with("header") ? 0 : 2;
    EXPECT_EQ(Run("urlsieve hunt --block <(echo other.example)", log).exit_code,
              if_none_is_listed)
        << remark;
  }
}

TEST_F(Hunt, ARecordForgesNothing) {
  const std::string log = R"({"url":"http://bad.example/\nclean\t\u001b[2J",)"
                          "\t\r"
                          R"("a":1})"
                          "\n";
  EXPECT_EQ(Run("urlsieve hunt -d db", log).out,
            "blocked\thttp://bad.example/"
            "%0Aclean%09%1B[2J\tbad.example\tfeed\t-\t1\t"
            R"({"url":"http://bad.example/\nclean\t\u001b[2J",%09%0D"a":1})"
            "\n");
}

TEST_F(Hunt, KeepsTheOrderOfPackedFilesAndLinesOnAnyThreads) {
  std::string log;
  std::string expected;
  for (int line = 1; line <= 20'000; ++line) {
    log += Squid(line, "192.0.2.7",
                 line % 7 == 0 ? "bad.example:443" : "http://ok.example/");
  }
  for (const char* name : {"in/a", "in/b.gz", "in/c.zip > a"}) {
    for (int line = 7; line <= 20'000; line += 7)
      expected += Concat(name, "\t", line, "\n");
  }
  folder_.Write("in/a", log);
  Run("cd in; gzip < a > b.gz; zip -q c a");
  for (const int threads : {1, 5}) {
    EXPECT_TRUE(
        Run(Concat("urlsieve hunt -d db in -j", threads, " | cut -f5,6")).out ==
        expected)
        << threads;
  }
}

TEST_F(Hunt, SumsUpAndLeavesOutWhatWasKnown) {
  const std::string log = Squid(9, "192.0.2.7", "bad.example:443") +
                          Squid(1, "192.0.2.7", "http://a.bad.example/") +
                          Squid(2, "192.0.2.8", "http://203.0.113.9/") +
                          Squid(3, "192.0.2.8", "error:invalid-request");
  EXPECT_THAT(SplitLines(Run("urlsieve hunt -d db --summary", log).out),
              ElementsAre("blocked\t192.0.2.8\t203.0.113.9\tfeed\t1\t2027-01-"
                          "02T10:00:02Z\t2027-01-02T10:00:02Z",
                          "blocked\t192.0.2.7\tbad.example\tfeed\t2\t2027-01-"
                          "02T10:00:01Z\t2027-01-02T10:00:09Z"));
  Run("echo bad.example | urlsieve compile - -o old");
  EXPECT_THAT(Hits(log, "--since old"), ElementsAre(StartsWith("3 192.0.2.8")));
  EXPECT_EQ(Run("urlsieve hunt -d db --since db", log).exit_code, 0);
  EXPECT_EQ(Run("echo 'wrappers = \"go.test?u={url}\"' >config;"
                "URLSIEVE_CONFIG=config urlsieve hunt -d db --since db",
                "http://go.test/?u=bad.example\n")
                .exit_code,
            0);
}

TEST_F(Hunt, CheckScreensNoRowByTheWrongCell) {
  const Outcome outcome =
      Run("urlsieve check -d db -i - | cut -f1,2",
          "name,url\nA,http://ok.example/\nLast, "
          "First,http://bad.example/x\n//B,http://bad.example/y\n");
  EXPECT_EQ(outcome.out,
            "clean\thttp://ok.example/\ninvalid\tLast, "
            "First,http://bad.example/x\nblocked\thttp://bad.example/y\n");
  EXPECT_THAT(outcome.err, HasSubstr("line 3 does not fit"));
  EXPECT_THAT(Run("touch access.log; urlsieve check -d db access.log").err,
              HasSubstr("access.log: is a file"));
}

TEST_F(Hunt, DiffAndTuneReadTheSameLogs) {
  folder_.Write("log",
                Concat(kZeekHeader,
                       "1\t192.0.2.7\t192.0.2.1\tfiles.example\t/kit?id=7\n"));
  Run("echo bad.example | urlsieve compile - -o old");
  EXPECT_THAT(Run("urlsieve diff old db --replay log").out,
              HasSubstr("Of 1 request: 1 newly blocked"));
  EXPECT_EQ(Run("urlsieve tune -d db -i log").exit_code, 0);
}

TEST(Rehearse, TakesUrlsFromMemory) {
  std::vector<std::string_view> urls(3000, "new.example");
  urls.emplace_back("old.example");
  const auto rehearsal = Rehearse(MakeDatabase({"old.example"}),
                                  MakeDatabase({"new.example"}), urls);
  ASSERT_OK(rehearsal.status());
  EXPECT_EQ(rehearsal->newly_blocked.requests, 3000);
  EXPECT_EQ(rehearsal->freed.requests, 1);
}

}  // namespace
}  // namespace urlsieve::testing
