#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "support/files.h"
#include "support/shell.h"

namespace urlsieve::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::SizeIs;
using ::testing::StartsWith;

// Writes mail.eml, whose attachment is a.zip, whose member holds a listed URL.
constexpr char kMakeMail[] = R"sh(
  (echo see http://bad.example/x; seq 1000) > note.txt
  cmake -E tar cf a.zip --format=zip note.txt
  printf '%s\n' 'From: a@example.com' 'To: b@example.com' 'MIME-Version: 1.0' \
    'Content-Type: multipart/mixed; boundary=b' '' --b \
    'Content-Type: application/zip; name=a.zip' \
    'Content-Transfer-Encoding: base64' '' "$(base64 a.zip)" --b-- > mail.eml
)sh";

class ScanCommand : public ::testing::Test {
 protected:
  void SetUp() override {
    folder_.Write("feed.txt", "bad.example\nfiles.example/u/1.exe\n");
    ASSERT_EQ(Run("urlsieve compile feed.txt -o db").exit_code, 0);
  }

  Outcome Run(const std::string& script, std::string_view input = "") {
    return Shell(folder_, script, input);
  }

  TempDir folder_;
};

TEST_F(ScanCommand, ListsHitsInTheOrderOfTheFiles) {
  folder_.Write("in/b/c.html", "<a href=\"http://files.example/u/1&#46;exe\">");
  folder_.Write("in/a.txt", "See www.bad.example, or http://ok.example.");
  const Outcome outcome = Run("urlsieve scan -d db in -", "http://bad.example");
  EXPECT_THAT(
      SplitLines(outcome.out),
      ElementsAre(
          "blocked\twww.bad.example\tbad.example\tfeed.txt\tin/a.txt\t4",
          "blocked\thttp://files.example/u/1.exe\tfiles.example/u/1.exe"
          "\tfeed.txt\tin/b/c.html\t9",
          "blocked\thttp://bad.example\tbad.example\tfeed.txt\t-\t0"));
  EXPECT_EQ(outcome.err, "Scanned 3 files, 103 bytes, 4 URLs: 3 blocked\n");
  EXPECT_EQ(outcome.exit_code, 1);
}

TEST_F(ScanCommand, ListsCleanUrlsOnlyWithAll) {
  const std::string input = "http://ok.example/a. http://%s:%d/ http://:x";
  EXPECT_EQ(Run("urlsieve scan -d db", "http://ok.example").out, "");
  const Outcome outcome = Run("urlsieve scan -d db --all", input);
  EXPECT_THAT(outcome.out,
              StartsWith("clean\thttp://ok.example/a\t\t\t-\t0\n"));
  EXPECT_EQ(outcome.exit_code, 0);
}

TEST_F(ScanCommand, TheGravestReadingStands) {
  EXPECT_THAT(
      Run("urlsieve scan -d db", "7,http://files.example/u/1.exe,up").out,
      StartsWith("blocked\thttp://files.example/u/1.exe\t"));
}

TEST_F(ScanCommand, UndoesWrappersButNotSearches) {
  const Outcome outcome =
      Run("urlsieve scan -d db | cut -f1,3,6",
          "https://www.google.com/url?q=http://bad.example/\n"
          "https://www.google.com/search?q=http://bad.example/\n");
  EXPECT_EQ(outcome.out, "blocked\tbad.example\t0\n");
}

TEST_F(ScanCommand, FilterOnlyGivesMaybe) {
  const Outcome outcome =
      Run("urlsieve scan -d db --filter-only --stats", "http://bad.example/");
  EXPECT_THAT(outcome.out, StartsWith("maybe\thttp://bad.example/\t"));
  EXPECT_THAT(outcome.err, HasSubstr("disk_accesses    0\n"));
  EXPECT_EQ(outcome.exit_code, 2);
}

TEST_F(ScanCommand, WritesJson) {
  const Outcome outcome =
      Run("printf 'a http://bad.example' | base64 | urlsieve scan -d db --json "
          "--stats");
  const auto line = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(line["url"], "http://bad.example");
  EXPECT_EQ(line["offset"], 2);
  EXPECT_EQ(line["encoding"], "base64");
  const auto closing = SplitLines(outcome.err);
  ASSERT_THAT(closing, SizeIs(2));
  EXPECT_EQ(nlohmann::json::parse(closing[0])["files"], 1);
  EXPECT_EQ(nlohmann::json::parse(closing[1])["blocked"], 1);
}

TEST_F(ScanCommand, SharesOutALargeFileWithoutLossOrRepeat) {
  std::string bytes;
  std::string offsets;
  while (bytes.size() < 40'000'000) {
    offsets += std::to_string(bytes.size()) + "\n";
    bytes += "http://bad.example/" + std::string(4000, 'x') + ".exe\n";
  }
  folder_.Write("large", bytes);
  const Outcome outcome = Run("urlsieve scan -d db -j3 large | cut -f6");
  EXPECT_TRUE(outcome.out == offsets);
  EXPECT_EQ(outcome.err,
            "Scanned 1 file, 40,002,584 bytes, 9,941 URLs: 9,941 blocked\n");
}

TEST_F(ScanCommand, IsNotHeldUpByLinksPipesOrDevices) {
  const Outcome within = Run(R"(
    mkdir in && mkfifo in/fifo && ln -s . in/loop && ln -s /dev/zero in/zero
    echo www.ok.example > in/a
    timeout 60 urlsieve scan -d db --all in > in/output)");
  EXPECT_THAT(within.err, EndsWith("; 4 skipped (links, special files)\n"));
  EXPECT_EQ(within.exit_code, 0);

  const Outcome given = Run(R"(ln -s self self
    timeout 60 urlsieve scan -d db in/fifo in/zero self missing in/a)");
  EXPECT_THAT(given.err, HasSubstr("in/fifo: nothing was written"));
  EXPECT_THAT(given.err, HasSubstr("in/zero: not a file"));
  EXPECT_THAT(given.err, HasSubstr("missing: No such file"));
  EXPECT_THAT(given.err, EndsWith("1 URL: 0 blocked; 4 paths unreadable\n"));
  EXPECT_EQ(given.exit_code, 2);

  EXPECT_EQ(
      Run("urlsieve scan -d db <(sleep 0.1; echo www.bad.example)").exit_code,
      1);
}

TEST_F(ScanCommand, NamesTheWayIn) {
  Run(kMakeMail);
  EXPECT_EQ(Run("urlsieve scan -d db mail.eml - < a.zip | cut -f5,6").out,
            "mail.eml > a.zip > note.txt\t4\nstdin > note.txt\t4\n");
  const auto line =
      nlohmann::json::parse(Run("urlsieve scan -d db --json mail.eml").out);
  EXPECT_EQ(line["file"], "mail.eml");
  EXPECT_EQ(line["part"], "a.zip > note.txt");
}

TEST_F(ScanCommand, DoesNotShareOutALargeContainer) {
  Run(std::string(kMakeMail) +
      R"(head -c 17M /dev/zero > program; cat a.zip >> program
      tar cf large.tar program)");
  EXPECT_EQ(Run("urlsieve scan -d db -j2 program large.tar | cut -f5").out,
            "program > note.txt\nlarge.tar > program > note.txt\n");
}

TEST_F(ScanCommand, DoesNotGoOnWithoutTheOperatorsWrappers) {
  folder_.Write("c.toml", "wrappers = ['a.test/go?u={url}'");
  const Outcome outcome =
      Run("URLSIEVE_CONFIG=c.toml urlsieve check -d db "
          "http://a.test/go?u=bad.example");
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("c.toml"));
}

TEST_F(ScanCommand, ReadsAQuotedQueryInEitherCase) {
  for (const std::string equals : {"=3D", "=3d"}) {
    EXPECT_EQ(Run("urlsieve scan --block <(echo 'a.test/get?id=7')",
                  "see http://a.test/get?id" + equals + "7 now")
                  .exit_code,
              1)
        << equals;
  }
}

TEST_F(ScanCommand, UndoesTheOperatorsWrappers) {
  folder_.Write("c.toml", "database = 'db'\nwrappers = ['a.test/go?u={url}']");
  const std::string links =
      "http://a.test/go?u=bad.example http://b.test/YmFkLmV4YW1wbGU";
  EXPECT_EQ(Run("urlsieve scan -d db", links).exit_code, 0);
  for (const std::string& command :
       {std::string("scan"), "check -d db " + links}) {
    EXPECT_EQ(Run("URLSIEVE_CONFIG=c.toml urlsieve " + command +
                      " --wrapper 'b.test/{base64}' | cut -f1",
                  links)
                  .out,
              "blocked\nblocked\n");
  }
  EXPECT_THAT(Run("urlsieve scan -d db --wrapper b.test").err,
              HasSubstr("the wrapper b.test: it must end with {url}"));
}

TEST_F(ScanCommand, SaysWhatItCouldNotLookInto) {
  Run(std::string(kMakeMail) + "gzip -k note.txt");
  for (const std::string file : {"a.zip", "mail.eml", "note.txt.gz"}) {
    const Outcome outcome = Run("urlsieve scan -d db --no-unpack " + file);
    EXPECT_THAT(outcome.err, HasSubstr(file + ": could not look into"));
    EXPECT_EQ(outcome.exit_code, 2);
  }
}

TEST_F(ScanCommand, NamesAndUrlsStayText) {
  folder_.Write("=a\tb\nclean\033[2J\xFF", "\"http://bad.example/\xC2\x9B\"");
  folder_.Write("=z\n\033.gz", "\x1F\x8B\x08" + std::string(20, 'x'));
  const Outcome outcome = Run("urlsieve scan -d db =*");
  EXPECT_EQ(outcome.out,
            "blocked\thttp://bad.example/%C2%9B\tbad.example\tfeed.txt\t"
            "./=a%09b%0Aclean%1B[2J%FF\t1\n");
  EXPECT_THAT(outcome.err, HasSubstr("=z%0A%1B.gz: not read whole"));
  EXPECT_EQ(
      nlohmann::json::parse(Run("urlsieve scan -d db --json =*").out)["file"],
      "=a\tb\nclean\033[2J\uFFFD");
}

TEST_F(ScanCommand, LostOutputIsAnError) {
  EXPECT_EQ(Run("urlsieve scan -d db > /dev/full", "www.bad.example").exit_code,
            2);
}

TEST_F(ScanCommand, EndsWithItsReaderEvenIfSigpipeIsIgnored) {
  const Outcome outcome = Run(R"(trap '' PIPE
    yes www.bad.example 2> /dev/null | timeout 60 urlsieve scan -d db | head -1
    exit ${PIPESTATUS[1]})");
  EXPECT_THAT(outcome.out, StartsWith("blocked\t"));
  EXPECT_THAT(outcome.err, HasSubstr("cannot write to standard output"));
  EXPECT_EQ(outcome.exit_code, 2);
}

TEST_F(ScanCommand, ClamAvExampleSeesEveryLayerOnEveryScan) {
  if (!std::filesystem::exists(ProgramPath("urlsieve-clamav"))) {
    GTEST_SKIP() << "libclamav is not installed";
  }
  Run(kMakeMail);
  const Outcome outcome = Run("urlsieve-clamav db mail.eml mail.eml");
  const std::string line =
      "blocked\thttp://bad.example/x\tbad.example\tmail.eml > a.zip > "
      "note.txt\t4";
  EXPECT_THAT(SplitLines(outcome.out), ElementsAre(line, line));
  EXPECT_EQ(outcome.exit_code, 1);

  EXPECT_EQ(Run("seq 99 > ok.txt; urlsieve-clamav db ok.txt").exit_code, 0);
  Run("truncate -s 3G big; cmake -E tar cf ok.zst --zstd ok.txt");
  for (const std::string file : {"big", "ok.zst", "."}) {
    const Outcome unseen = Run("urlsieve-clamav db " + file);
    EXPECT_THAT(unseen.err, HasSubstr(file + ": not fully scanned"));
    EXPECT_EQ(unseen.exit_code, 2);
  }
}

}  // namespace
}  // namespace urlsieve::testing
