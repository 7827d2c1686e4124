// The tables that rules refer to by number, and the counts of rules.
#ifndef URLSIEVE_DB_CATALOG_H_
#define URLSIEVE_DB_CATALOG_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "db/rule.h"
#include "urlsieve/database.h"

namespace urlsieve::db {

// All of a rule but its text. Few are distinct, so a rule stores a number.
struct Tag {
  RuleKind kind = RuleKind::kBlock;
  Scope scope = Scope::kDomain;
  std::vector<uint32_t> feeds;  // Ascending.

  bool operator==(const Tag&) const = default;

  template <typename Hasher>
  friend Hasher AbslHashValue(Hasher hasher, const Tag& tag) {
    return Hasher::combine(std::move(hasher), tag.kind, tag.scope, tag.feeds);
  }
};

struct Catalog {
  static absl::StatusOr<Catalog> Parse(std::string_view bytes);
  std::string Serialize() const;

  // Fills in the feeds and the counts of rules.
  void Describe(DatabaseInfo& info) const;

  std::vector<std::string> feed_names;
  std::vector<Tag> tags;
  std::vector<uint64_t> rules_by_tag;
  std::vector<std::string> suffixes;  // See block.h.
};

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_CATALOG_H_
