#ifndef URLSIEVE_DB_READER_H_
#define URLSIEVE_DB_READER_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "base/internal.h"
#include "db/patch.h"
#include "db/segment.h"
#include "urlsieve/database.h"

namespace urlsieve::db {

// One version of a database: a file, and any changes that deltas have made to
// it. Immutable. Errors start with its name.
class URLSIEVE_INTERNAL Reader {
 public:
  using Shared = std::shared_ptr<const Reader>;

  // With `preload`, reads all of the storage into memory.
  static absl::StatusOr<Shared> Open(std::unique_ptr<Storage> storage,
                                     std::string name, bool preload = false);
  static absl::StatusOr<Shared> Patched(Segment::Shared base,
                                        std::string_view deltas,
                                        std::string name);

  // Itself if it is in memory already, or else a copy that is.
  static absl::StatusOr<Shared> Preload(const Shared& reader);

  Reader(Segment::Shared base, std::string name)
      : base_(std::move(base)), name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  const DatabaseInfo& info() const { return patch_ ? info_ : base_->info(); }

  const Segment& base() const { return *base_; }
  // What the deltas add, in memory. Null if nothing.
  const Segment* additions() const { return additions_.get(); }

  // Gives a listing of either segment the number that its feed has in info().
  // False if a delta has removed it.
  bool Adopt(const Segment& segment, rule::ListingView& listing) const {
    if (patch_ == nullptr || &segment != base_.get()) return true;
    const std::optional<uint32_t> feed = patch_->FeedOf(listing);
    listing.feed = feed.value_or(0);
    return feed.has_value();
  }

  // Whether the exceptions of one feed apply to the listings of another.
  bool SpeaksFor(uint32_t feed, uint32_t other) const {
    return feed == other || info().feeds[other].section_of == feed;
  }

  // Those of the base, and then of the additions. An error ends them early, and
  // is left in `status` without the name.
  ListingStream Listings(absl::Status& status) const;

  // A listing lasts until `visit` returns.
  absl::Status ForEachListing(
      absl::FunctionRef<void(const rule::ListingView&)> visit) const;

 private:
  ListingStream PatchedListings(absl::Status& status) const;

  Segment::Shared base_;
  std::string name_;
  std::shared_ptr<const Patch> patch_;  // If null, the rest is unused.
  Segment::Shared additions_;
  DatabaseInfo info_;
};

// The way between a Database and its reader, which users do not see.
struct Access {
  static const Reader::Shared& ReaderOf(const Database& database) {
    return database.reader_;
  }
  // Empty unless it was opened from a file.
  static std::string PathOf(const Database& database) {
    return database.path_ ? *database.path_ : "";
  }
  static Database DatabaseOf(Reader::Shared reader) {
    return Database(std::move(reader));
  }
};

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_READER_H_
