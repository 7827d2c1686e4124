// The database loader, behind right checksums. The input is a list of patches
// to a real file. Whatever opens must answer without harm, and the same both
// ways.
#include <cstring>

#include "base/bytes.h"
#include "db/block.h"
#include "db/header.h"
#include "require.h"
#include "support/databases.h"
#include "urlsieve/screener.h"

namespace urlsieve::testing {
namespace {

Entries Listed() {
  Entries entries = Names("a-rather-long-name-", 40);
  entries.insert(entries.end(), {"b.example/X?y", "192.0.2.0/24",
                                 "192.0.2.0/28", "2001:db8::/32", "*.test"});
  return entries;
}

// Makes the last bytes of `part` the checksum of those before them.
void Seal(std::span<char> part, uint64_t salt) {
  if (part.size() < db::kChecksumBytes) return;
  const size_t size = part.size() - db::kChecksumBytes;
  const uint64_t checksum = db::Checksum({part.data(), size}) ^ salt;
  std::memcpy(&part[size], &checksum, sizeof checksum);
}

void RecomputeChecksums(std::string& file) {
  auto header = LoadFixed<db::Header>(file.data());
  std::span<char> rest = std::span(file).subspan(sizeof header);
  const auto take = [&rest](uint64_t size) {
    const std::span<char> part =
        rest.first(std::min<uint64_t>(size, rest.size()));
    rest = rest.subspan(part.size());
    return part;
  };
  std::span<char> section;
  for (size_t i = 0; i < db::kSectionCount; ++i) {
    section = take(header.sections[i].size);
    if (i == db::kBlockFilter || i == db::kAllowFilter) Seal(section, 0);
    header.sections[i].checksum =
        db::Checksum({section.data(), section.size()});
  }
  ByteReader index({section.data(), section.size()});
  for (size_t block = 0, count = index.Count(); block < count; ++block) {
    index.Fixed<uint32_t>();
    Seal(take(index.Varint()), db::BlockSalt(header.id, block));
  }
  header.Seal();
  std::memcpy(file.data(), &header, sizeof header);
}

void Fuzz(std::string_view patches) {
  static const std::string kReal =
      DatabaseBytes(Listed(), {"ok.test", "192.0.2.0/30"}, 256);
  std::string file = kReal;
  for (ByteReader in(patches); in.rest().size() >= 3;) {
    const size_t place = in.Fixed<uint16_t>() % file.size();
    file[place] = in.Fixed<char>();
  }
  RecomputeChecksums(file);
  const absl::StatusOr<Database> database = Database::FromBytes(file);
  Require(database.ok() || patches.size() >= 3);
  if (!database.ok()) return;

  database
      ->ForEachRule([&](const StoredRule& rule) {
        for (const uint32_t feed : rule.feeds) {
          Require(feed < database->info().feeds.size());
        }
      })
      .IgnoreError();
  database->WithFilter({.bits = 256}).IgnoreError();
  Screener screener(*database);
  if (patches.size() % 2 == 0) screener.SetOverrides(*database).IgnoreError();
  Entries urls = Listed();
  urls.insert(urls.end(), {"ok.test", "[2001:db8::1]", "x.y.example/z"});
  std::vector<Result> results(urls.size());
  screener.CheckBatch(std::vector<std::string_view>(urls.begin(), urls.end()),
                      results);
  for (size_t i = 0; i < urls.size(); ++i) {
    Require(Describe(results[i]) == Describe(screener.Check(urls[i])));
  }
}

}  // namespace
}  // namespace urlsieve::testing

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  urlsieve::testing::Fuzz({data, size});
  return 0;
}
