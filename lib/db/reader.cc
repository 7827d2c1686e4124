#include "db/reader.h"

#include <algorithm>
#include <array>

#include "base/status.h"

namespace urlsieve::db {
namespace {

constexpr std::array<std::string_view, kSectionCount> kSectionNames = {
    "catalog",      "ranges",           "filter", "key shapes",
    "allow filter", "allow key shapes", "index"};

}  // namespace

absl::StatusOr<Reader::Shared> Reader::OpenIfChanged(Origin& origin,
                                                     bool preload) {
  absl::StatusOr<std::unique_ptr<Storage>> storage = origin.OpenIfChanged();
  URLSIEVE_TRY(About(origin.name(), storage.status()));
  if (*storage == nullptr) return nullptr;
  std::shared_ptr<Reader> reader(
      new Reader(*std::move(storage), origin.name()));
  URLSIEVE_TRY(About(origin.name(), reader->Load()));
  absl::StatusOr<Shared> ready = preload ? Preload(reader) : reader;
  if (ready.ok()) origin.Accept();
  return ready;
}

absl::StatusOr<Reader::Shared> Reader::FromBytes(std::string bytes,
                                                 std::string name) {
  std::shared_ptr<Reader> reader(
      new Reader(MemoryStorage(std::move(bytes)), std::move(name)));
  URLSIEVE_TRY(reader->Load());
  URLSIEVE_TRY(reader->exact_rules_.Verify());
  reader->in_memory_ = true;
  reader->info_.memory_bytes += reader->info_.file_bytes;
  return reader;
}

absl::StatusOr<Reader::Shared> Reader::Preload(const Shared& reader) {
  if (reader->in_memory_) return reader;
  absl::StatusOr<std::string> bytes =
      reader->storage_->Read(0, reader->storage_->size());
  URLSIEVE_TRY(About(reader->name_, bytes.status()));
  absl::StatusOr<Shared> copy = FromBytes(*std::move(bytes), reader->name_);
  URLSIEVE_TRY(About(reader->name_, copy.status()));
  return copy;
}

absl::Status Reader::Load() {
  const uint64_t size = storage_->size();
  URLSIEVE_ASSIGN(const std::string start,
                  storage_->Read(0, std::min<uint64_t>(size, sizeof(Header))));
  URLSIEVE_ASSIGN(header_, Header::Parse(start, size));

  std::array<std::string, kSectionCount> sections;
  uint64_t offset = sizeof(Header);
  for (size_t i = 0; i < kSectionCount; ++i) {
    URLSIEVE_ASSIGN(sections[i],
                    storage_->Read(offset, header_.sections[i].size));
    if (Checksum(sections[i]) != header_.sections[i].checksum) {
      return Damaged(kSectionNames[i]);
    }
    offset += sections[i].size();
  }
  URLSIEVE_ASSIGN(catalog_, Catalog::Parse(sections[kCatalog]));
  URLSIEVE_ASSIGN(ranges_,
                  RangeTable::Parse(sections[kRanges], catalog_.tags.size()));
  URLSIEVE_ASSIGN(block_keys_, KeySet::Parse(std::move(sections[kBlockFilter]),
                                             sections[kBlockShapes]));
  URLSIEVE_ASSIGN(allow_keys_, KeySet::Parse(std::move(sections[kAllowFilter]),
                                             sections[kAllowShapes]));
  URLSIEVE_TRY(exact_rules_.LoadIndex(sections[kIndex], offset));

  info_.format_version = header_.version;
  info_.id = header_.id;
  info_.file_bytes = size;
  info_.blocks = exact_rules_.block_count();
  info_.memory_bytes = offset - sections[kIndex].size() -
                       sections[kRanges].size() + exact_rules_.memory_bytes() +
                       std::span(ranges_.entries()).size_bytes();
  catalog_.Describe(info_);
  return absl::OkStatus();
}

absl::Status Reader::ForEachRule(const ExactRules::Visitor& visit) const {
  for (const RangeTable::Entry& entry : ranges_.entries()) {
    visit(url::ToString(entry.range), catalog_.tags[entry.tag]);
  }
  return About(name_, exact_rules_.ForEach(visit));
}

}  // namespace urlsieve::db
