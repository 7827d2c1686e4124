// Archives, line ends and rows, which feeds and traffic share.
#include "urlsieve/input.h"

#include <archive.h>
#include <archive_entry.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <random>

#include "feed/summary.h"
#include "io/line_reader.h"
#include "support/files.h"
#include "urlsieve/url.h"

namespace urlsieve::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Mode = InputOptions::Mode;
using Rows = std::vector<std::string>;
using Members = std::vector<std::pair<std::string, std::string>>;

// `format` and `filter` are libarchive's names; the filter may be null.
std::string Pack(const char* format, const char* filter,
                 const Members& members) {
  archive* writer = archive_write_new();
  EXPECT_EQ(archive_write_set_format_by_name(writer, format), ARCHIVE_OK);
  if (filter != nullptr) {
    EXPECT_EQ(archive_write_add_filter_by_name(writer, filter), ARCHIVE_OK);
  }
  archive_write_set_bytes_in_last_block(writer, 1);
  std::string bytes(size_t{1} << 20, '\0');
  size_t size = 0;
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &size);
  for (const auto& [name, contents] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, contents.size());
    archive_write_header(writer, entry);
    archive_write_data(writer, contents.data(), contents.size());
    archive_entry_free(entry);
  }
  EXPECT_EQ(archive_write_free(writer), ARCHIVE_OK);
  return bytes.substr(0, size);
}

std::string Gzip(const std::string& text) {
  return Pack("raw", "gzip", {{"x", text}});
}

std::vector<std::string> EveryPacking(const std::string& text) {
  const Members one = {{"list.txt", text}};
  return {Gzip(text),
          Pack("raw", "xz", one),
          Pack("raw", "zstd", one),
          Pack("raw", "bzip2", one),
          Pack("zip", nullptr, one),
          Pack("ustar", "gzip", one),
          Pack("gnutar", "xz", one),
          Pack("zip", nullptr, {{"list.gz", Gzip(text)}})};
}

absl::StatusOr<Rows> Read(const std::string& bytes,
                          const InputOptions& options = {}) {
  const TempDir folder;
  Input input = Must(Input::Open(folder.Write("in", bytes), options));
  Rows rows;
  while (true) {
    const auto batch = input.Next();
    if (!batch.ok()) return batch.status();
    if (batch->empty()) return rows;
    rows.insert(rows.end(), batch->begin(), batch->end());
  }
}

TEST(Archives, AreUnpacked) {
  for (const std::string& packed : EveryPacking("1,a.test\n2,b.test\n")) {
    EXPECT_EQ(Summary(packed), "csv: a.test b.test");
    EXPECT_THAT(Must(Read(packed)), ElementsAre("a.test", "b.test"));
  }
  EXPECT_EQ(Summary(Gzip("a.test\n") + Gzip("b.test\n") + std::string(9, 0)),
            "plain: a.test b.test");
  const std::string tree = Pack("zip", nullptr,
                                {{"README", "see.test"},
                                 {"ads/domains", "a.test"},
                                 {"ads/urls", ""},
                                 {"__MACOSX/._x", "mac.test"},
                                 {"more.csv", "1,b.test"}});
  EXPECT_EQ(Summary(tree), "plain: a.test b.test");
  EXPECT_THAT(Must(Read(tree)), ElementsAre("a.test", "b.test"));
}

TEST(Archives, AreNotSeenInTextThatHasPartOfASignature) {
  EXPECT_THAT(Must(Read("a.t/1AY&SY\n")), ElementsAre("a.t/1AY&SY"));
}

// With no checksum to say otherwise, a damaged archive could pass for a shorter
// or a different list.
TEST(Archives, GiveAllRulesOrAnErrorWhenDamaged) {
  const std::string text = "first.test\nsecond.test\nthird.test/x\n";
  const std::string whole = Summary(text);
  for (const std::string& packed : EveryPacking(text)) {
    for (size_t i = 10; i < packed.size(); i += 3) {
      std::string flipped = packed;
      // libarchive writes zstd with no checksum.
      flipped[i] ^= packed.starts_with("\x28\xB5") ? 0 : 4;
      for (const std::string& damaged : {flipped, packed.substr(0, i)}) {
        const std::string summary = Summary(damaged);
        EXPECT_TRUE(summary == whole || summary.starts_with("memory:"))
            << packed.substr(0, 3) << " at " << i << ": " << summary;
      }
    }
    EXPECT_THAT(Summary(packed.substr(0, packed.size() - 1)),
                HasSubstr("damaged archive"));
    const std::string half = packed.substr(0, packed.size() / 2);
    EXPECT_THAT(Summary(half), HasSubstr("damaged archive"));
    EXPECT_THAT(ErrorOf(Read(half)), HasSubstr("/in: damaged archive"));
  }
}

TEST(Archives, AreRefusedWhenCutInASecondStream) {
  for (const char* filter : {"gzip", "bzip2", "xz", "zstd"}) {
    const std::string first = Pack("raw", filter, {{"x", "a.test\n"}});
    const std::string second = Pack("raw", filter, {{"x", "b.test\n"}});
    EXPECT_EQ(Summary(first + second), "plain: a.test b.test");
    for (size_t size = 1; size < second.size(); ++size) {
      EXPECT_THAT(Summary(first + second.substr(0, size)),
                  HasSubstr("damaged archive"))
          << filter << " at " << size;
    }
  }
}

TEST(Archives, AreRefusedPastTheLimits) {
  const std::string piece = Gzip(std::string(size_t{1} << 20, '#') + "\n");
  std::string bomb;
  for (int i = 0; i < 5000; ++i) bomb += piece;
  EXPECT_THAT(Summary(bomb), HasSubstr("an archive bomb"));
  EXPECT_THAT(Summary(Gzip(Gzip(Gzip(Gzip(Gzip("a.test")))))),
              HasSubstr("nested past the limit"));
  EXPECT_THAT(Summary(Pack("zip", nullptr, {{"[Content_Types].xml", "<x>"}})),
              HasSubstr("save it as CSV"));
  EXPECT_EQ(Summary(Pack("zip", nullptr, {})), "memory: holds no rule");
}

TEST(Input, GivesEveryRowOfTheRightColumn) {
  EXPECT_THAT(Must(Read("a.test\r\n \n# junk\rb.test/1,2")),
              ElementsAre("a.test", "# junk", "b.test/1,2"));
  EXPECT_THAT(Must(Read("Visits\nid;URL\n1;\"a.test/;\"\n;\n2;oops\n3\n4;\n")),
              ElementsAre("a.test/;", "oops", "", ""));
  EXPECT_THAT(Must(Read("url\n\"a.test/1,2\"\nb.test\n")),
              ElementsAre("a.test/1,2", "b.test"));
  EXPECT_THAT(Must(Read("a,b\nx,y\n", {.column = "b"})), ElementsAre("y"));
  EXPECT_THAT(Must(Read("1,a.test\n", {.mode = Mode::kLines})),
              ElementsAre("1,a.test"));
  EXPECT_THAT(Must(Read("\x1F\x8B\r1\r\n \n\n", {.mode = Mode::kBytes})),
              ElementsAre("\x1F\x8B\r1", " "));
  EXPECT_THAT(Must(Read("")), ElementsAre());
  EXPECT_THAT(ErrorOf(Read("a.test\n", {.column = "url"})),
              HasSubstr("/in: has no column url"));
  EXPECT_EQ(ErrorOf(Input::Open("/no/such")),
            "/no/such: No such file or directory");
}

TEST(Input, ReadsSquidsLogs) {
  EXPECT_THAT(
      Must(Read("1798884000.123     45 192.0.2.9 TCP_MISS/200 512 GET "
                "http://a.test/1,2 - HIER_DIRECT/192.0.2.1 text/html\n"
                "1798884001.000 100000 192.0.2.9 TCP_TUNNEL/200 9 CONNECT "
                "b.test:443 - HIER_DIRECT/192.0.2.1 -\n")),
      ElementsAre("http://a.test/1,2", "b.test:443"));
  EXPECT_THAT(
      Must(Read("192.0.2.9 - - [02/Jan/2027:10:00:00 +0000] \"GET "
                "http://a.test/ HTTP/1.1\" 200 512 \"http://r.test/\"")),
      ElementsAre("http://a.test/"));
}

TEST(Input, CutsALongLineAndGoesOn) {
  const std::string line(5 * kMaxUrlBytes, 'x');
  for (const std::string& text :
       {"a.test\n" + line + "\r\nb.test",
        "id,url\n1,a.test\n2," + line + "\n3,b.test"}) {
    EXPECT_THAT(
        Must(Read(text)),
        ElementsAre("a.test", ::testing::SizeIs(kMaxUrlBytes + 1), "b.test"));
    EXPECT_THAT(Summary(text), ::testing::EndsWith(": a.test b.test"));
  }
}

// If it waited for more, this would hang.
TEST(Input, AnswersALineAsSoonAsItIsWhole) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  Input input = Must(Input::Open("/dev/fd/" + std::to_string(ends[0]),
                                 {.mode = Mode::kLines}));
  for (const auto& [bytes, row] :
       Members{{"a\n", "a"}, {"b\r", "b"}, {"\nc\nd", "c"}, {"\n", "d"}}) {
    ASSERT_EQ(write(ends[1], bytes.data(), bytes.size()), ssize(bytes));
    EXPECT_THAT(Must(input.Next()), ElementsAre(row));
  }
  close(ends[1]);
  EXPECT_THAT(Must(input.Next()), ElementsAre());
  close(ends[0]);
}

// Gives a few bytes at a time.
class Trickle : public io::Source {
 public:
  Trickle(std::string_view text, std::mt19937& random)
      : rest_(text), random_(random) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    const size_t size = rest_.copy(out.data(), 1 + random_() % 5);
    rest_.remove_prefix(size);
    return size;
  }

 private:
  std::string_view rest_;
  std::mt19937& random_;
};

TEST(LineReader, AgreesWithAPlainSplitInAnyChunks) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (size_t n = random() % 16; n > 0; --n) text += "ab\r\n"[random() % 4];
    Rows expected(1);
    for (size_t i = 0; i < text.size(); ++i) {
      if (text[i] >= 'a') {
        expected.back() += text[i];
      } else if (text[i] == '\r' || i == 0 || text[i - 1] != '\r') {
        expected.emplace_back();
      }
    }
    if (expected.back().empty()) expected.pop_back();

    io::Buffer buffer(std::make_unique<Trickle>(text, random));
    io::LineReader reader(buffer);
    Rows lines;
    for (std::string_view line; reader.Next(line);) lines.emplace_back(line);
    ASSERT_EQ(lines, expected) << ::testing::PrintToString(text);
  }
}

}  // namespace
}  // namespace urlsieve::testing
