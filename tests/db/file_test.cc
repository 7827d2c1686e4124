// The database file: its bytes, and what damage to them does.
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>

#include "db/header.h"
#include "db/host_map.h"
#include "db/writer.h"
#include "support/databases.h"
#include "support/files.h"
#include "support/status.h"
#include "urlsieve/screener.h"

namespace urlsieve::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

// Two blocks or more, with every kind of section in use.
class Damage : public ::testing::Test {
 protected:
  Damage() {
    Entries block = Names("a-rather-long-name-", 25);
    block.insert(block.end(), {"b.example/x", "192.0.2.0/24", "*.test",
                               "b.example/p*", "*/kit/*.exe"});
    bytes_ = DatabaseBytes(block, {"ok.test"});
    urls_ = Names("a-rather-long-name-", 27);
    urls_.insert(urls_.end(),
                 {"b.example/x/y", "b.example/y", "192.0.2.7", "a.test",
                  "ok.test", "b.example/pq", "c.example/kit/a.exe"});
    const Screener whole(Must(Database::FromBytes(bytes_)));
    for (const std::string& url : urls_) {
      right_.push_back(Describe(whole.Check(url)));
    }
  }

  // Returns how many URLs were in doubt.
  size_t ExpectRightOrMaybe(const Screener& screener) const {
    size_t doubts = 0;
    for (size_t i = 0; i < urls_.size(); ++i) {
      const Result result = screener.Check(urls_[i]);
      if (result.verdict == Verdict::kMaybe) {
        EXPECT_THAT(ErrorOf(result.cause), StartsWith(path_ + ": "));
        ++doubts;
      } else {
        EXPECT_EQ(Describe(result), right_[i]);
      }
    }
    return doubts;
  }

  // Puts `bytes` under a screener that is open, and then opens them afresh.
  void ExpectNoticed(const Screener& already_open,
                     std::string_view bytes) const {
    // Emptying the file each time would make the file system flush it.
    std::fstream(path_) << bytes;
    std::filesystem::resize_file(path_, bytes.size());
    ExpectRightOrMaybe(already_open);
    EXPECT_FALSE(Database::FromBytes(std::string(bytes)).ok());
    const absl::StatusOr<Screener> screener = Screener::Open(path_);
    if (screener.ok()) {
      EXPECT_GT(ExpectRightOrMaybe(*screener), 0);
    } else {
      EXPECT_THAT(ErrorOf(screener), StartsWith(path_ + ": "));
    }
  }

  Screener OpenWhole() const {
    return Must(Screener::Open(folder_.Write("db", bytes_)));
  }

  TempDir folder_;
  std::string path_ = folder_.Path("db");
  std::string bytes_;
  Entries urls_;
  Entries right_;
};

TEST_F(Damage, EveryFlippedBitIsNoticed) {
  const Screener screener = OpenWhole();
  ASSERT_GE(screener.database()->info().blocks, 2);
  for (size_t bit = 0; bit < bytes_.size() * 8 && !HasFailure(); ++bit) {
    SCOPED_TRACE(bit);
    std::string flipped = bytes_;
    flipped[bit / 8] ^= 1 << bit % 8;
    ExpectNoticed(screener, flipped);
  }
}

TEST_F(Damage, EveryTruncationIsNoticed) {
  const Screener screener = OpenWhole();
  for (size_t size = 0; size < bytes_.size() && !HasFailure(); ++size) {
    SCOPED_TRACE(size);
    ExpectNoticed(screener, bytes_.substr(0, size));
  }
}

TEST_F(Damage, AnotherDatabaseWrittenInPlaceIsNoticed) {
  const Screener screener =
      Must(Screener::Open(folder_.Write("db", DatabaseBytes({"one.example"}))));
  folder_.Write("db", DatabaseBytes({"two.example"}));
  EXPECT_THAT(ErrorOf(screener.Check("one.example").cause),
              HasSubstr("overwritten while open"));
}

TEST_F(Damage, ErrorsNameTheFileAndTheCause) {
  std::string newer = bytes_;
  ++newer[8];
  std::string flipped = bytes_;
  flipped[db::Header::kBytes] ^= 1;
  const std::vector<std::pair<std::string, std::string>> files = {
      {folder_.Path("missing"), "No such file or directory"},
      {folder_.path(), "not a regular file"},
      {folder_.Write("empty", ""), "the file is empty"},
      {folder_.Write("list", "a.example\n"), "not a urlsieve database"},
      {folder_.Write("newer", newer),
       "format version 3 needs a newer urlsieve"},
      {folder_.Write("short", bytes_.substr(0, 500)),
       "the file is truncated: 500 bytes"},
      {folder_.Write("long", bytes_ + "\n"), "the file is too long"},
      {folder_.Write("flipped", flipped),
       "the database is damaged in its directory"}};
  for (const auto& [path, cause] : files) {
    EXPECT_THAT(ErrorOf(Screener::Open(path)),
                StartsWith(std::string(path).append(": ").append(cause)));
  }
}

TEST(Bytes, DoNotDependOnOrderOrRepeats) {
  Entries block = Names("a", 3000);
  block.insert(block.end(),
               {"b.example/X", "b.example/x", "192.0.2.0/24", "192.0.2.0/25"});
  const std::string first = DatabaseBytes(block);
  block.push_back(block[7]);
  std::shuffle(block.begin(), block.end(), std::mt19937(1));
  EXPECT_TRUE(DatabaseBytes(block) == first);
}

// The file with one more section, which is empty and so moves nothing.
std::string WithSection(const std::string& tag) {
  const std::string file = DatabaseBytes({"a.example"});
  db::Header header = Must(db::Header::Parse(file, file.size()));
  const db::Section added[] = {{tag, {.checksum = db::Checksum("")}}};
  const std::string entry = db::SerializeDirectory(added);
  const std::string rest = entry + file.substr(db::Header::kBytes);
  header.directory.size += entry.size();
  header.directory.checksum =
      db::Checksum(rest.substr(0, header.directory.size));
  header.blocks_offset += entry.size();
  header.file_size += entry.size();
  return header.Serialize() + rest;
}

TEST(Sections, AnUnknownOneIsPassedOverOnlyIfItsTagSaysSo) {
  EXPECT_EQ(Describe(Screener(Must(Database::FromBytes(WithSection("next"))))
                         .Check("a.example")),
            "blocked a.example block");
  EXPECT_EQ(ErrorOf(Database::FromBytes(WithSection("NEXT"))),
            "section NEXT needs a newer urlsieve");
}

TEST(Forgery, ARuleWithNoHostHarmsNothing) {
  db::Writer writer;
  ASSERT_OK(writer.Add({.rule = {"/x"}, .feed = writer.AddFeed("block")}));
  const std::string bytes = Must(std::move(writer).Finish({})).Joined();
  EXPECT_THAT(ErrorOf(Database::FromBytes(bytes)), HasSubstr("damaged"));
  db::LabelSet labels;
  labels.Add("");
  EXPECT_TRUE(labels.MayContain(".", 0));
}

TEST(Collisions, CostOnlyALogarithmWhenEveryHashIsEqual) {
  const Entries names = Names("a", 50'000);
  db::Writer writer(/*hash_mask=*/0);
  const uint32_t feed = writer.AddFeed("block");
  for (size_t i = 0; i < names.size(); i += 2) {
    ASSERT_OK(writer.Add({.rule = {names[i]}, .feed = feed}));
  }
  const TempDir folder;
  const Screener screener = Must(Screener::Open(folder.Write(
      "db", Must(std::move(writer).Finish({.bits = 8})).Joined())));
  const uint64_t most_reads =
      std::bit_width(screener.database()->info().blocks);
  ASSERT_GT(most_reads, 8);
  for (size_t i = 0; i < names.size(); ++i) {
    const uint64_t before = screener.counters().disk_accesses;
    ASSERT_EQ(screener.Check(names[i]).verdict,
              i % 2 == 0 ? Verdict::kBlocked : Verdict::kClean);
    ASSERT_LE(screener.counters().disk_accesses - before, most_reads);
  }
}

}  // namespace
}  // namespace urlsieve::testing
