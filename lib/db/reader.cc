#include "db/reader.h"

#include <algorithm>
#include <utility>

#include "base/status.h"

namespace urlsieve::db {
namespace {

absl::StatusOr<Segment::Shared> ReadWhole(const Storage& storage) {
  URLSIEVE_ASSIGN(std::string bytes, storage.Read(0, storage.size()));
  return Segment::Open(MemoryStorage(std::move(bytes)));
}

}  // namespace

absl::StatusOr<Reader::Shared> Reader::Open(std::unique_ptr<Storage> storage,
                                            std::string name, bool preload) {
  absl::StatusOr<Segment::Shared> base =
      preload ? ReadWhole(*storage) : Segment::Open(std::move(storage));
  URLSIEVE_TRY(About(name, base.status()));
  return std::make_shared<Reader>(*std::move(base), std::move(name));
}

absl::StatusOr<Reader::Shared> Reader::Patched(Segment::Shared base,
                                               std::string_view deltas,
                                               std::string name) {
  auto reader = std::make_shared<Reader>(std::move(base), std::move(name));
  if (deltas.empty()) return reader;
  auto patch = std::make_shared<Patch>(reader->base_->info());
  URLSIEVE_TRY(About(reader->name_, patch->Apply(deltas)));
  absl::StatusOr<Segment::Shared> additions = patch->BuildAdditions();
  URLSIEVE_TRY(About(reader->name_, additions.status()));
  reader->additions_ = *std::move(additions);
  reader->info_ = patch->info();
  reader->info_.file_bytes += deltas.size();
  if (reader->additions_)
    reader->info_.memory_bytes += reader->additions_->info().memory_bytes;
  reader->patch_ = std::move(patch);
  return reader;
}

absl::StatusOr<Reader::Shared> Reader::Preload(const Shared& reader) {
  if (reader->base_->storage().is_in_memory()) return reader;
  absl::StatusOr<Segment::Shared> base = ReadWhole(reader->base_->storage());
  URLSIEVE_TRY(About(reader->name_, base.status()));
  auto copy = std::make_shared<Reader>(*reader);
  copy->base_ = *std::move(base);
  return copy;
}

ListingStream Reader::Listings(absl::Status& status) const {
  return patch_ == nullptr ? base_->Listings(status) : PatchedListings(status);
}

ListingStream Reader::PatchedListings(absl::Status& status) const {
  for (rule::ListingView listing : base_->Listings(status)) {
    if (Adopt(*base_, listing)) co_yield listing;
  }
  if (!status.ok() || additions_ == nullptr) co_return;
  for (const rule::ListingView& listing : additions_->Listings(status))
    co_yield listing;
}

absl::Status Reader::ForEachListing(
    absl::FunctionRef<void(const rule::ListingView&)> visit) const {
  absl::Status status;
  std::ranges::for_each(Listings(status), visit);
  return About(name_, status);
}

}  // namespace urlsieve::db
