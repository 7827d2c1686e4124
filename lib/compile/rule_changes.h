#ifndef URLSIEVE_COMPILE_RULE_CHANGES_H_
#define URLSIEVE_COMPILE_RULE_CHANGES_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/internal.h"
#include "compile/listing_list.h"
#include "urlsieve/database.h"

namespace urlsieve {

// What CompareRules() gives, in a fifth of the memory. What the two databases
// share is never held.
struct URLSIEVE_INTERNAL RuleChanges {
  static absl::StatusOr<RuleChanges> Between(const Database& before,
                                             const Database& after);

  struct OfFeed {
    std::vector<uint32_t> added;    // Places in `after`.
    std::vector<uint32_t> removed;  // Places in `before`.
    std::vector<uint32_t> changed;  // Places in `after`.
  };

  ListingList before;
  ListingList after;
  std::map<std::string, OfFeed> feeds;  // Those that differ, by name.
};

}  // namespace urlsieve

#endif  // URLSIEVE_COMPILE_RULE_CHANGES_H_
