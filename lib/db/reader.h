#ifndef URLSIEVE_DB_READER_H_
#define URLSIEVE_DB_READER_H_

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "base/internal.h"
#include "db/catalog.h"
#include "db/exact_rules.h"
#include "db/header.h"
#include "db/key_set.h"
#include "db/pattern_table.h"
#include "db/range_table.h"
#include "db/storage.h"
#include "urlsieve/database.h"

namespace urlsieve::db {

// An open database: all but its blocks, verified and in memory. Immutable.
class Reader {
 public:
  using Shared = std::shared_ptr<const Reader>;

  // Errors start with `name`.
  URLSIEVE_INTERNAL static absl::StatusOr<Shared> Open(
      std::unique_ptr<Storage> storage, std::string name);

  // Verifies the blocks too. Errors give the cause alone.
  static absl::StatusOr<Shared> FromBytes(std::string bytes, std::string name);

  Reader(const Reader&) = delete;

  // Itself if it is in memory already, or else a copy that is.
  static absl::StatusOr<Shared> Preload(const Shared& reader);

  const std::string& name() const { return name_; }
  const DatabaseInfo& info() const { return info_; }
  const RangeTable& ranges() const { return ranges_; }
  const ExactRules& exact_rules() const { return exact_rules_; }

  // Null if the side has none. The threats always have a set.
  const KeySet* keys(Side side) const {
    const std::optional<KeySet>& set = keys_[static_cast<int>(side)];
    return set ? &*set : nullptr;
  }
  const PatternTable& patterns(Side side) const {
    return patterns_[static_cast<int>(side)];
  }

  // Whether the exceptions of one feed apply to the listings of another.
  bool SpeaksFor(uint32_t feed, uint32_t other) const {
    return feed == other || info_.feeds[other].section_of == feed;
  }

  // A listing lasts until `visit` returns. Errors name the database.
  URLSIEVE_INTERNAL absl::Status ForEachListing(
      const std::function<void(const rule::ListingView&)>& visit) const;

 private:
  using Sections = std::map<std::string_view, std::string>;  // By tag.

  Reader(std::unique_ptr<Storage> storage, std::string name)
      : storage_(std::move(storage)), name_(std::move(name)) {}

  absl::Status Load();
  absl::StatusOr<std::string> ReadVerified(const Extent& extent,
                                           std::string_view part) const;
  absl::StatusOr<Sections> ReadSections() const;
  absl::Status LoadSide(Side side, std::string filter, std::string_view shapes);

  std::unique_ptr<Storage> storage_;
  std::string name_;
  bool in_memory_ = false;
  Header header_;
  DatabaseInfo info_;
  Catalog catalog_;
  std::array<std::optional<KeySet>, 2> keys_;
  std::string pattern_bytes_;
  std::array<PatternTable, 2> patterns_;
  RangeTable ranges_;
  ExactRules exact_rules_{header_, catalog_, *storage_};
};

// The way between a Database and its reader, which users do not see.
struct Access {
  static const Reader::Shared& ReaderOf(const Database& database) {
    return database.reader_;
  }
  static Database DatabaseOf(Reader::Shared reader) {
    return Database(std::move(reader));
  }
};

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_READER_H_
