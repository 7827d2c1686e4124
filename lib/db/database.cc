#include "urlsieve/database.h"

#include <utility>

#include "base/status.h"
#include "db/reader.h"

namespace urlsieve {

Database::Database(std::shared_ptr<const db::Reader> reader)
    : reader_(std::move(reader)) {}

absl::StatusOr<Database> Database::Open(const std::string& path) {
  absl::StatusOr<File> file = File::Open(path);
  URLSIEVE_TRY(About(path, file.status()));
  URLSIEVE_ASSIGN(auto reader,
                  db::Reader::Open(db::FileStorage(*std::move(file)), path));
  return Database(std::move(reader));
}

absl::StatusOr<Database> Database::FromBytes(std::string bytes) {
  URLSIEVE_ASSIGN(auto reader,
                  db::Reader::FromBytes(std::move(bytes), "memory"));
  return Database(std::move(reader));
}

const DatabaseInfo& Database::info() const { return reader_->info(); }

const Filter& Database::filter() const {
  return *reader_->keys(db::Side::kThreat)->filter;
}

absl::Status Database::ForEachListing(
    const std::function<void(const Listing&)>& visit) const {
  Listing copy;
  return reader_->ForEachListing([&](const rule::ListingView& listing) {
    listing.CopyTo(copy, info().feeds[listing.feed].name);
    visit(copy);
  });
}

}  // namespace urlsieve
