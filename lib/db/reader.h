#ifndef URLSIEVE_DB_READER_H_
#define URLSIEVE_DB_READER_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "base/internal.h"
#include "db/catalog.h"
#include "db/exact_rules.h"
#include "db/header.h"
#include "db/key_set.h"
#include "db/range_table.h"
#include "db/storage.h"
#include "urlsieve/database.h"

namespace urlsieve::db {

// An open database: all but its blocks, verified and in memory. Immutable.
class Reader {
 public:
  using Shared = std::shared_ptr<const Reader>;

  // Null if the origin has no new version. Errors name the origin.
  URLSIEVE_INTERNAL static absl::StatusOr<Shared> OpenIfChanged(Origin& origin,
                                                                bool preload);

  // Verifies the blocks too. Errors give the cause alone.
  static absl::StatusOr<Shared> FromBytes(std::string bytes, std::string name);

  Reader(const Reader&) = delete;

  // Itself if it is in memory already, or else a copy that is.
  static absl::StatusOr<Shared> Preload(const Shared& reader);

  const std::string& name() const { return name_; }
  const DatabaseInfo& info() const { return info_; }
  const Catalog& catalog() const { return catalog_; }
  const KeySet& block_keys() const { return *block_keys_; }
  const KeySet& allow_keys() const { return *allow_keys_; }
  const RangeTable& ranges() const { return ranges_; }
  const ExactRules& exact_rules() const { return exact_rules_; }

  // Ranges included. Errors name the database.
  absl::Status ForEachRule(const ExactRules::Visitor& visit) const;

 private:
  Reader(std::unique_ptr<Storage> storage, std::string name)
      : storage_(std::move(storage)), name_(std::move(name)) {}

  absl::Status Load();

  std::unique_ptr<Storage> storage_;
  std::string name_;
  bool in_memory_ = false;
  Header header_;
  DatabaseInfo info_;
  Catalog catalog_;
  std::optional<KeySet> block_keys_;
  std::optional<KeySet> allow_keys_;
  RangeTable ranges_;
  ExactRules exact_rules_{header_, catalog_, *storage_};
};

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_READER_H_
