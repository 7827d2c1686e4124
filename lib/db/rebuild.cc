#include "db/rebuild.h"

#include <atomic>

#include "base/launch.h"
#include "base/status.h"
#include "db/reader.h"
#include "db/writer.h"

namespace urlsieve::db {
namespace {

absl::Status Copy(const Database& database, Writer& writer) {
  writer.info().public_suffix_list = database.info().public_suffix_list;
  for (FeedInfo feed : database.info().feeds) {
    feed.rules = feed.unique_rules = feed.held_back = 0;
    writer.info().feeds.push_back(std::move(feed));
  }
  absl::Status added;
  URLSIEVE_TRY(Access::ReaderOf(database)->ForEachListing(
      [&](const rule::ListingView& listing) {
        added.Update(writer.Add(listing));
      }));
  return added;
}

absl::StatusOr<std::string> FileOf(Writer&& writer,
                                   const FilterChoice& filter) {
  URLSIEVE_ASSIGN(const Image image, std::move(writer).Finish(filter));
  return image.Joined();
}

std::vector<absl::StatusOr<std::string>> BuildFilters(
    const Writer& writer, size_t rules, std::span<const FilterChoice> filters) {
  const KeySetBuilder keys = writer.ThreatKeys();
  std::vector<absl::StatusOr<std::string>> built(filters.size());
  std::atomic<size_t> next = 0;
  const auto build = [&] {
    for (size_t i = next++; i < filters.size(); i = next++)
      built[i] = keys.BuildFilter(filters[i], 0);
  };
  std::future<void> other = std::async(LaunchFor(rules), build);
  build();
  other.get();
  return built;
}

}  // namespace

absl::StatusOr<Database> WithFilter(const Database& database,
                                    const FilterChoice& filter) {
  Writer writer;
  URLSIEVE_TRY(Copy(database, writer));
  URLSIEVE_ASSIGN(std::string file, FileOf(std::move(writer), filter));
  return Database::FromBytes(std::move(file));
}

absl::Status WithEachFilter(
    const Database& database, std::span<const FilterChoice> filters,
    absl::FunctionRef<absl::Status(const FilterChoice&, const Database&)>
        visit) {
  Writer writer;
  URLSIEVE_TRY(Copy(database, writer));
  auto built = BuildFilters(writer, database.info().block_rules, filters);
  URLSIEVE_ASSIGN(const std::string file,
                  FileOf(std::move(writer), SmallFilter(0)));
  for (size_t i = 0; i < filters.size(); ++i) {
    URLSIEVE_TRY(built[i].status());
    URLSIEVE_ASSIGN(
        Segment::Shared segment,
        Segment::OpenWithFilter(BorrowedStorage(file), *std::move(built[i])));
    URLSIEVE_TRY(visit(filters[i], Access::DatabaseOf(std::make_shared<Reader>(
                                       std::move(segment), "memory"))));
  }
  return absl::OkStatus();
}

}  // namespace urlsieve::db
