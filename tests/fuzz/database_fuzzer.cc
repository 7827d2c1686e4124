// The database loader, behind right checksums. The input is a list of patches
// to a real file, and also deltas to it. Whatever opens must answer without
// harm, and the same both ways.
#include <cstring>

#include "base/bytes.h"
#include "db/block.h"
#include "db/header.h"
#include "db/reader.h"
#include "db/rebuild.h"
#include "require.h"
#include "support/databases.h"
#include "support/files.h"
#include "urlsieve/compiler.h"
#include "urlsieve/screener.h"

namespace urlsieve::testing {
namespace {

Entries Listed() {
  Entries entries = Names("a-rather-long-name-", 40);
  entries.insert(
      entries.end(),
      {"b.example/X?y", "192.0.2.0/24", "192.0.2.0/28", "2001:db8::/32",
       "*.test", "b.example/p*q", "x*.y.example", "*/kit/*.exe", "/[0-9]{9}/"});
  return entries;
}

// Makes the last bytes of `part` the checksum of those before them.
void Seal(std::span<char> part, uint64_t salt) {
  if (part.size() < db::kChecksumBytes) return;
  const size_t size = part.size() - db::kChecksumBytes;
  const uint64_t checksum = db::Checksum({part.data(), size}) ^ salt;
  std::memcpy(&part[size], &checksum, sizeof checksum);
}

// The sections lie where they did in `real`.
void RecomputeChecksums(std::string_view real, std::string& file) {
  db::Header header = *db::Header::Parse(real, real.size());
  db::Extent& listed = header.directory;
  std::vector<db::Section> sections =
      *header.ParseDirectory(real.substr(listed.offset, listed.size));
  std::span<char> section;
  for (auto& [tag, extent] : sections) {
    section = std::span(file).subspan(extent.offset, extent.size);
    if (tag == db::kThreatFilter.tag || tag == db::kAllowFilter.tag)
      Seal(section, 0);
    extent.checksum = db::Checksum({section.data(), section.size()});
  }
  std::span<char> rest = std::span(file).subspan(header.blocks_offset);
  ByteReader index({section.data(), section.size()});
  for (size_t block = 0, count = index.Count(); block < count; ++block) {
    index.Fixed<uint32_t>();
    const size_t size = std::min<uint64_t>(index.Varint(), rest.size());
    Seal(rest.first(size), db::BlockSalt(header.id, block));
    rest = rest.subspan(size);
  }
  // A patch to the directory stays, and one to the header does not.
  if (file.compare(listed.offset, listed.size, real, listed.offset,
                   listed.size) == 0) {
    file.replace(listed.offset, listed.size, db::SerializeDirectory(sections));
  }
  listed.checksum =
      db::Checksum(std::string_view(file).substr(listed.offset, listed.size));
  file.replace(0, db::Header::kBytes, header.Serialize());
}

std::string RealFile() {
  Compiler compiler({.filter = {.bits = 256}});
  for (const std::string& entry : Listed())
    Require(compiler.AddRule(entry).ok());
  for (const char* entry : {"b.example/X?y", "192.0.2.0/28", "*/kit/*.exe"}) {
    Require(compiler
                .AddRule(entry, {.log = true, .name = "log"},
                         {"threat", "reference", 1, INT32_MAX})
                .ok());
  }
  for (const char* entry : {"ok.test", "192.0.2.0/30"}) {
    Require(compiler.AddRule(entry, {.allow = true}).ok());
  }
  const TempDir folder;
  Require(std::move(compiler).Write(folder.Path("db")).ok());
  return ReadFile(folder.Path("db"));
}

void Use(const Database& database, bool also_as_overrides) {
  database.ForEachListing([](const Listing&) {}).IgnoreError();
  db::WithFilter(database, {.bits = 256}).IgnoreError();
  Screener screener(database);
  if (also_as_overrides) screener.SetOverrides(database).IgnoreError();
  Entries urls = Listed();
  urls.insert(urls.end(), {"ok.test", "[2001:db8::1]", "x.y.example/z"});
  std::vector<Result> results(urls.size());
  screener.CheckBatch(std::vector<std::string_view>(urls.begin(), urls.end()),
                      results);
  for (size_t i = 0; i < urls.size(); ++i) {
    Require(Describe(results[i]) == Describe(screener.Check(urls[i])));
  }
}

void Fuzz(std::string_view patches) {
  static const std::string kReal = RealFile();
  static const db::Segment::Shared kBase =
      *db::Segment::Open(db::MemoryStorage(kReal));
  const std::string no_change =
      db::Patch(kBase->info()).Delta(kBase->info(), {}, {});
  // Without its two counts of listings, the input supplies those.
  for (const size_t kept : {size_t{0}, no_change.size() - 2}) {
    const auto patched = db::Reader::Patched(
        kBase, no_change.substr(0, kept).append(patches), "fuzz");
    if (patched.ok() && !patches.empty())
      Use(db::Access::DatabaseOf(*patched), false);
  }

  std::string file = kReal;
  for (ByteReader in(patches); in.rest().size() >= 3;) {
    const size_t place = in.Fixed<uint16_t>() % file.size();
    file[place] = in.Fixed<char>();
  }
  RecomputeChecksums(kReal, file);
  const absl::StatusOr<Database> database = Database::FromBytes(file);
  Require(database.ok() || patches.size() >= 3);
  if (database.ok()) Use(*database, patches.size() % 2 == 0);
}

}  // namespace
}  // namespace urlsieve::testing

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  urlsieve::testing::Fuzz({data, size});
  return 0;
}
