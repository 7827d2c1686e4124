#ifndef URLSIEVE_DB_SEGMENT_H_
#define URLSIEVE_DB_SEGMENT_H_

#include <array>
#include <compare>
#include <generator>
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

// Each lasts until the next.
using ListingStream = std::generator<const rule::ListingView&>;

// The order in which a segment gives its listings. Rules that are found by the
// same text are equal.
URLSIEVE_INTERNAL std::strong_ordering OrderInFile(const rule::Rule& a,
                                                   const rule::Rule& b);

// An open database file: all but its blocks, verified and in memory. Immutable.
class Segment {
 public:
  using Shared = std::shared_ptr<const Segment>;

  // Verifies the blocks too if the storage is in memory. What lies in `start`,
  // the file's first bytes, is not read again. Errors give the cause alone.
  URLSIEVE_INTERNAL static absl::StatusOr<Shared> Open(
      std::unique_ptr<Storage> storage, std::string_view start = {});

  // For a file that has just been written, and another filter of its threats.
  static absl::StatusOr<Shared> OpenWithFilter(std::unique_ptr<Storage> storage,
                                               std::string filter);

  Segment(const Segment&) = delete;

  const Storage& storage() const { return *storage_; }
  // The size of all that opening reads.
  uint64_t start_bytes() const { return header_.blocks_offset; }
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

  // Ranges, patterns that name no site, and then the rest, each in the order of
  // the file. An error ends them early, and is left in `status`.
  ListingStream Listings(absl::Status& status) const;

 private:
  using Sections = std::map<std::string_view, std::string>;  // By tag.

  explicit Segment(std::unique_ptr<Storage> storage)
      : storage_(std::move(storage)) {}

  absl::Status Load();
  absl::StatusOr<std::string> Read(uint64_t offset, uint64_t size) const;
  absl::StatusOr<std::string> ReadVerified(const Extent& extent,
                                           std::string_view part) const;
  absl::StatusOr<Sections> ReadSections() const;
  absl::Status LoadSide(Side side, std::string filter, std::string shapes);

  std::unique_ptr<Storage> storage_;
  std::string_view start_;  // While it is being opened.
  Header header_;
  DatabaseInfo info_;
  Catalog catalog_;
  std::array<std::optional<KeySet>, 2> keys_;
  std::string pattern_bytes_;
  std::array<PatternTable, 2> patterns_;
  RangeTable ranges_;
  ExactRules exact_rules_{header_, catalog_, *storage_};
};

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_SEGMENT_H_
