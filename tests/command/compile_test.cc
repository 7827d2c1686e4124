// compile, diff and export, as a user runs them.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "absl/strings/str_join.h"
#include "support/databases.h"
#include "support/shell.h"

namespace urlsieve::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class Compiling : public ::testing::Test {
 protected:
  Outcome Run(const std::string& script, std::string_view input = "") {
    return Shell(folder_, script, input);
  }

  // The names of the feeds in what `compile` makes of `arguments`.
  std::string FeedNames(const std::string& arguments) {
    const Outcome outcome =
        Run("rm -f db; urlsieve compile --json -o db " + arguments, "in.test");
    Entries names;
    for (const std::string& line : SplitLines(outcome.out)) {
      const json object = json::parse(line);
      if (object.contains("feed")) names.push_back(object["feed"]);
    }
    return absl::StrJoin(names, " ") + outcome.err;
  }

  void WriteNames(const std::string& file, size_t count) {
    folder_.Write(file, absl::StrJoin(Names("n", count), "\n") + "\n");
  }

  TempDir folder_;
};

TEST_F(Compiling, SumsUpEachFeed) {
  folder_.Write("a.txt", "bad.test\noops\ngov.uk\ncode.test\nbad.test\n");
  folder_.Write("b.csv", "id,url\n1,bad.test\n");
  folder_.Write("top.csv", "1,code.test\n");
  const std::string command =
      "urlsieve compile a.txt b.csv --allow top.csv -o db";
  EXPECT_THAT(
      Run(command).out,
      StartsWith(
          "a.txt (plain): 3 rules, 2 in no other feed\n"
          "  5 records: 4 read, 1 skipped\n"
          "  skipped 1: not a name, URL or address (line 2), such as: oops\n"
          "  narrowed 1: a public suffix, so covers that one host only (line "
          "3), "
          "such as: gov.uk\n"
          "b.csv (csv, column url): 1 rule, 0 in no other feed\n"
          "top.csv (csv, column 2): 1 allow rule, 1 in no other feed\n"
          "Block rules that allow rules undo, wholly or in part: 1\n"
          "  code.test (a.txt) by code.test\n"
          "db: 3 block rules and 1 allow rule (6 read, 2 merged), "));
  const Entries lines = SplitLines(Run(command + " --json").out);
  ASSERT_EQ(lines.size(), 5);
  EXPECT_EQ(json::parse(lines[0])["skipped"][0]["examples"][0]["line"], 2);
  EXPECT_EQ(json::parse(lines[3])["undone"], "code.test");
  EXPECT_EQ(json::parse(lines[4])["block_rules"], 3);
}

TEST_F(Compiling, NamesFeedsAfterTheirFiles) {
  for (const char* file : {"t/ads/domains", "t/ads/urls", "t/mal/domains",
                           "t/README", "t/ads/domains.db", "t/.git/x", "a=b"}) {
    folder_.Write(file, "a.test\n");
  }
  folder_.Write("t/mal/urls", "");
  EXPECT_EQ(FeedNames("t"), "ads/domains ads/urls mal/domains mal/urls");
  EXPECT_EQ(FeedNames("t/ads/urls a=b mine=a=b -"), "urls a=b mine stdin");
  EXPECT_EQ(FeedNames("ut=t/ads"), "ut/domains ut/urls");
}

TEST_F(Compiling, TakesAColumnOrFormatForAllFeedsOrOne) {
  folder_.Write("a", "from,to\na.test,b.test\n");
  folder_.Write("b", "http://c.test/1,2\nhttp://c.test/3,4\n");
  folder_.Write("top", "1,d.test\n");
  EXPECT_EQ(Run("urlsieve compile a b --allow top --column to --format b=plain "
                "-o db >/dev/null && urlsieve export db --format rules")
                .out,
            "# urlsieve rules\nb.test\nc.test/1,2\nc.test/3,4\n@@d.test\n");
  EXPECT_THAT(Run("urlsieve compile a --column c=1 -o db").err,
              HasSubstr("--column: no feed is called c"));
}

TEST_F(Compiling, GuardsKeepTheOldDatabase) {
  struct Case {
    std::string change;
    std::string message;
    std::string flag;
  };
  const Case cases[] = {
      {": > f/b", "f/b: holds no rule", "--accept-empty"},
      {"ln -sf gone f/b", "f/b: No such file", ""},
      {"echo '<html>' > f/b", "f/b: is a web page", ""},
      {"head -c 999 /dev/zero > f/b", "f/b: is not text", ""},
      {"gzip < f/a | head -c -4 > f/b", "f/b: damaged archive", ""},
      {"sed -i '50,$d' f/a",
       "a: has lost over half of its rules, from 100 to 49", "--accept-shrunk"},
      {"truncate -s -2 f/a", "a: ends in the middle of a line", "--accept-cut"},
      {"truncate -s -2 f/b", "b: ends in the middle of a line", "--accept-cut"},
      {"printf 'see x.test\\n%.0s' 1 2 3 >> f/b",
       "f/b: as plain, most of its entries are not understood",
       "--accept-unread"},
      {"rm f/b", "b: dropped out", "--accept-dropped"},
      {"rm -r f/x", "x/list or y/list: dropped out", "--accept-dropped"},
  };
  for (const auto& [change, message, flag] : cases) {
    SCOPED_TRACE(change);
    Run("rm -rf f db");
    WriteNames("f/a", 100);
    for (const char* file : {"f/b", "f/x/list", "f/y/list"}) {
      WriteNames(file, 2);
    }
    const std::string command = "urlsieve compile f/* -o db ";
    ASSERT_EQ(Run(command + "&& cp db old").exit_code, 0);
    ASSERT_EQ(Run(change).exit_code, 0);
    const Outcome refused = Run(command);
    EXPECT_EQ(refused.exit_code, 2);
    EXPECT_THAT(refused.err, HasSubstr(message));
    EXPECT_EQ(Run("cmp db old").exit_code, 0);
    EXPECT_EQ(Run(command + flag).exit_code, flag.empty() ? 2 : 0);
  }
}

TEST_F(Compiling, GuardsLetOrdinaryChangesPass) {
  WriteNames("a", 100);
  WriteNames("b", 99);
  const Outcome outcome = Run(R"(set -e
      echo URLSIEVE > db;  urlsieve compile a b -o db
      sed -i '51,$d' a;   urlsieve compile a b -o db
      sed -i '2,$d' b;    urlsieve compile a b -o db
      printf typed.test >> b; urlsieve compile a b -o db
      urlsieve compile other=a -o db)");
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(Run("urlsieve compile a -o ./a").err,
              HasSubstr("./a: is not a urlsieve database"));
}

TEST_F(Compiling, ExpiryIsNoFaultOfTheFeed) {
  const Outcome outcome = Run(R"(set -e
      (echo url,expires; seq -f 'n%g.test,2100-01-01' 100) > a
      urlsieve compile a -o db > /dev/null
      sed -i s/2100/2020/ a; urlsieve compile a -o db)");
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("skipped 100: expired"));
}

TEST_F(Compiling, AccountsForEveryRecord) {
  folder_.Write("a",
                "url,score\nb\xFC"
                "cher.test/?a&amp;b,9\nb.test,1\noops,9\n");
  folder_.Write("b", "c.test\n");
  const std::string command =
      "urlsieve compile a b --where a='score>=5' --encoding a=latin1 -o db ";
  const json report =
      json::parse(SplitLines(Run(command + "--json").out).at(0));
  EXPECT_EQ(report["records"], 3);
  EXPECT_EQ(report["read"], 1);
  EXPECT_EQ(report["rules"], 2);
  EXPECT_EQ(Run(command + "--rejects r > /dev/null; cat r").out,
            "a\t3\tnot selected by --where\tb.test,1\n"
            "a\t4\tnot a name, URL or address\toops,9\n");
  EXPECT_THAT(Run(command + "--rejects b").err, HasSubstr("would be lost"));
  EXPECT_THAT(Run(command + "--rejects /dev/full").err, HasSubstr("No space"));
  EXPECT_THAT(Run(command + "--where c=x=1").err,
              HasSubstr("--where: no feed is called c"));
}

TEST_F(Compiling, TakesAFolderOfMispEventsAsOneFeed) {
  const auto write_event = [this](const char* digit, const std::string& type) {
    folder_.Write(std::string("osint/00000000-0000-4000-8000-00000000000") +
                      digit + ".json",
                  R"({"Event": {"Attribute": [{"type": ")" + type +
                      R"(", "value": "n)" + digit + R"(.test"}]}})");
  };
  folder_.Write("osint/manifest.json", "{}");
  folder_.Write("osint/hashes.csv", "00,00\n");
  write_event("1", "md5");
  EXPECT_THAT(Run("urlsieve compile osint -o db").err,
              HasSubstr("osint: holds no rule"));
  write_event("2", "domain");
  write_event("3", "hostname");
  for (const std::string feed : {"osint", "osint/*", "osint=osint"}) {
    EXPECT_THAT(Run("urlsieve compile -o db " + feed).out,
                StartsWith("osint (misp): 2 rules"));
  }
}

TEST_F(Compiling, KeepsTheNamesOfZipMembers) {
  const Outcome outcome = Run(R"(python3 -c "
import zipfile
with zipfile.ZipFile('z', 'w') as z:
    z.writestr('b\u00fccher/README', 'see.test')
    z.writestr('b\u00fccher/domains', 'a.test')
" && urlsieve compile z -o db)");
  EXPECT_THAT(outcome.out,
              StartsWith("z/b\u00FCcher/domains (plain): 1 rule,"));
  EXPECT_THAT(outcome.out, HasSubstr("z:b\u00FCcher/README: ignored"));
}

TEST_F(Compiling, KeepsNamesAndLinesInert) {
  folder_.Write("x\n\x1B[2J\xFF", "a.test\n\x1B]0;title\a\n");
  for (const char* flag : {"", " --json"}) {
    const Outcome outcome =
        Run(std::string("urlsieve compile b=- -o old <<< b.test >/dev/null; "
                        "urlsieve compile x* -o db") +
            flag + "; urlsieve diff old db" + flag);
    EXPECT_EQ(outcome.out.find_first_of("\x1B\a\xFF"), std::string::npos);
    EXPECT_EQ(SplitLines(outcome.out).size(), flag[0] == '\0' ? 8 : 6)
        << outcome.out << outcome.err;
  }
}

class Updating : public Compiling {
 protected:
  void SetUp() override {
    ASSERT_EQ(Run(R"(set -e
        printf 'stays.test\nmoves.test\ngone.test\n' > a; echo stays.test > b
        urlsieve compile a b -o old
        printf 'stays.test\nvendor.test\n' > a; echo moves.test >> b
        urlsieve compile a b --allow ok=- -o new <<< ok.vendor.test
        printf '%s\n' vendor.test/1 vendor.test/2 vendor.test/2 gone.test \
            moves.test ok.vendor.test mailto:x > log)")
                  .exit_code,
              0);
  }
};

TEST_F(Updating, DiffListsChangesByFeed) {
  EXPECT_EQ(Run("urlsieve diff old new").out,
            "a: 1 added, 2 removed\n+ vendor.test\n- gone.test\n- moves.test\n"
            "b: 1 added, 0 removed\n+ moves.test\n"
            "ok: 1 added, 0 removed\n+ ok.vendor.test (allow)\n");
  EXPECT_EQ(Run("urlsieve diff new new").out, "No rule has changed\n");
  EXPECT_EQ(Run("urlsieve diff old log").exit_code, 2);
}

TEST_F(Updating, DiffRehearsesOnRequests) {
  const std::string command = "urlsieve diff old new --replay log ";
  EXPECT_THAT(Run(command + "--summary").out,
              ::testing::EndsWith(
                  "ok: 1 added, 0 removed\n"
                  "newly_blocked\t2\tvendor.test/2\tvendor.test\ta\n"
                  "newly_blocked\t1\tvendor.test/1\tvendor.test\ta\n"
                  "freed\t1\tgone.test\tgone.test\ta\n"
                  "Of 7 requests: 3 newly blocked, 1 freed, 1 not web URLs\n"));
  EXPECT_EQ(
      json::parse(SplitLines(Run(command + "--json").out).back()),
      json::parse(R"({"requests":7,"invalid":1,"newly_blocked":3,"freed":1})"));
  EXPECT_EQ(Run(command + "--max-newly-blocked 3").exit_code, 0);
  EXPECT_EQ(Run(command + "--max-newly-blocked 2").exit_code, 2);
  EXPECT_THAT(Run(": > log; " + command).err, HasSubstr("log: holds no URL"));
}

TEST_F(Updating, ExportSaysWhatItLeftOut) {
  const Outcome outcome = Run("urlsieve export new --format hosts");
  EXPECT_EQ(outcome.out, "0.0.0.0 moves.test\n0.0.0.0 stays.test\n");
  EXPECT_THAT(outcome.err, StartsWith("Left out 1 of 3 rules"));
  const Outcome as_json = Run("urlsieve export new --format squid --json");
  EXPECT_EQ(json::parse(SplitLines(as_json.out).at(0))["line"], ".moves.test");
  EXPECT_EQ(json::parse(as_json.err)["allow_inside"], 1);
  EXPECT_EQ(Run("urlsieve export new --format rpz > /dev/full").exit_code, 2);
}

}  // namespace
}  // namespace urlsieve::testing
