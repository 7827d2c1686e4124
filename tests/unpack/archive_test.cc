#include "unpack/fixture.h"

namespace urlsieve::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

const std::string kInNote = "blocked http://bad.example/x in note.txt";

TEST_F(Unpack, OpensEachKindOfArchive) {
  for (const std::string script :
       {"zip -q - note.txt | cat", "zip -q0 a note.txt; cat a.zip",
        "tar c note.txt", "tar cz note.txt", "tar cJ note.txt",
        "tar c note.txt | zstd | gzip",
        "cmake -E tar cf a --format=7zip note.txt; cat a",
        "cmake -E tar cjf a note.txt; cat a",
        "zip -q b note.txt; head -c 999999 /dev/zero; cat b.zip",
        "head -c 3M /dev/urandom > large; tar cz large note.txt"}) {
    EXPECT_THAT(Scan(Make(script)), ElementsAre(kInNote)) << script;
  }
}

TEST_F(Unpack, OpensAFileThatAPageCarries) {
  EXPECT_THAT(Scan("<script>save('" + Make("zip -q - note.txt | base64 -w0") +
                   "')</script>"),
              ElementsAre("blocked http://bad.example/x in base64 > note.txt"));
}

TEST_F(Unpack, FindsWhatAZipsDirectoryLeavesOut) {
  const std::string listed = Make("zip -q a note.txt; cat a.zip");
  const std::string harmless = Make("seq 99 > ok; zip -q b ok; cat b.zip");
  EXPECT_THAT(Scan(listed + harmless), ElementsAre(kInNote));
  EXPECT_THAT(Scan(harmless + listed), ElementsAre(kInNote));
  EXPECT_THAT(Scan(Make("echo http://bad.example/c | zip -qz b; cat b.zip")),
              ElementsAre("blocked http://bad.example/c"));
}

TEST_F(Unpack, NamesWhatItCannotReadAndReadsTheRest) {
  EXPECT_THAT(Scan(Make("seq 99 > secret; zip -qP key a secret; zip -q a "
                        "note.txt; cat a.zip")),
              ElementsAre(kInNote, "unread secret: the archive is encrypted"));
  EXPECT_THAT(Scan(Make("gzip < note.txt; echo ' http://files.example/u/1'")),
              ElementsAre("blocked http://bad.example/x",
                          "blocked http://files.example/u/1",
                          StartsWith("unread : damaged")));
  EXPECT_THAT(Scan(MailWith("a.chm", std::string("ITSF\3\0\0\0........", 16))),
              Contains("unread a.chm: its format, CHM, cannot be opened"));
}

TEST_F(Unpack, NoCutArchiveIsTakenForWhole) {
  for (const std::string script :
       {"zip -q - note.txt | cat", "gzip < note.txt", "xz < note.txt",
        "zstd < note.txt", "cmake -E tar cf a --format=7zip note.txt; cat a"}) {
    const std::string archive = Make(script);
    for (size_t size = 10; size < archive.size(); ++size) {
      ASSERT_THAT(Scan(archive.substr(0, size)), Contains(StartsWith("unread")))
          << script << " cut to " << size;
    }
  }
}

TEST_F(Unpack, NamesEachLimit) {
  EXPECT_THAT(
      Scan(Make("cp note.txt a; for i in {1..40}; do gzip a; mv a.gz a; done; "
                "cat a")),
      Contains("unread : past the limit of depth: parts nested 32 deep"));
  EXPECT_THAT(Scan(Make("head -c 70M /dev/zero | zstd")),
              ElementsAre(HasSubstr("past the limit of ratio")));

  const std::string large =
      Make("seq 99999 > a.html; zip -q a a.html note.txt; cat a.zip");
  EXPECT_THAT(Scan(large, {.limits = {.held_bytes = 300'000}}),
              ElementsAre(kInNote,
                          StartsWith("unread a.html: past the limit of size")));
  EXPECT_THAT(Scan(large, {.limits = {.time = {}}}),
              Contains(HasSubstr("past the limit of time")));

  std::string parts;
  for (int i = 0; i < 500; ++i) parts += "--b\n\nx\n";
  EXPECT_THAT(
      Scan(Mail("Content-Type: multipart/mixed; boundary=b",
                parts + "http://bad.example/"),
           {.limits = {.parts = 100}}),
      ElementsAre("blocked http://bad.example/",
                  AllOf(HasSubstr("past the limit of"), EndsWith(" parts"))));
}

}  // namespace
}  // namespace urlsieve::testing
