#include "urlsieve/database.h"

#include <utility>

#include "base/status.h"
#include "db/reader.h"
#include "db/writer.h"

namespace urlsieve {

Database::Database(std::shared_ptr<const db::Reader> reader)
    : reader_(std::move(reader)) {}

absl::StatusOr<Database> Database::Open(const std::string& path) {
  URLSIEVE_ASSIGN(auto reader, db::Reader::OpenIfChanged(*db::FileOrigin(path),
                                                         /*preload=*/false));
  return Database(std::move(reader));
}

absl::StatusOr<Database> Database::FromBytes(std::string bytes) {
  URLSIEVE_ASSIGN(auto reader,
                  db::Reader::FromBytes(std::move(bytes), "memory"));
  return Database(std::move(reader));
}

const DatabaseInfo& Database::info() const { return reader_->info(); }

const Filter& Database::filter() const { return *reader_->block_keys().filter; }

absl::Status Database::ForEachRule(
    const std::function<void(const StoredRule&)>& visit) const {
  return reader_->ForEachRule([&](std::string_view text, const db::Tag& tag) {
    visit({db::PrintRule({text, tag.scope}), tag.kind, tag.feeds});
  });
}

absl::StatusOr<Database> Database::WithFilter(
    const FilterChoice& filter) const {
  db::Writer writer;
  for (const FeedInfo& feed : info().feeds) writer.AddFeed(feed.name);
  absl::Status added;
  URLSIEVE_TRY(
      reader_->ForEachRule([&](std::string_view text, const db::Tag& tag) {
        for (const uint32_t feed : tag.feeds) {
          added.Update(writer.Add({text, tag.scope}, tag.kind, feed));
        }
      }));
  URLSIEVE_TRY(added);
  URLSIEVE_ASSIGN(const db::Image image, std::move(writer).Finish(filter));
  return FromBytes(image.Joined());
}

}  // namespace urlsieve
