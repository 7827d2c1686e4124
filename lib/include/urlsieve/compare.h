// What changes from one database to the next.
#ifndef URLSIEVE_COMPARE_H_
#define URLSIEVE_COMPARE_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "urlsieve/database.h"
#include "urlsieve/export.h"
#include "urlsieve/input.h"

namespace urlsieve {

struct FeedChanges {
  std::string feed;
  std::vector<Listing> added;
  std::vector<Listing> removed;
  // As they are now. Their details differ, or whether they are held back.
  std::vector<Listing> changed;
};

// The feeds that differ, by name, each with its rules in order.
URLSIEVE_EXPORT absl::StatusOr<std::vector<FeedChanges>> CompareRules(
    const Database& before, const Database& after);

struct Rehearsal {
  struct Url {
    std::string text;
    uint64_t requests = 0;
    std::string rule;  // The one that blocks it, or that did.
    std::vector<std::string> feeds;
  };
  struct Change {
    uint64_t requests = 0;
    std::vector<Url> urls;  // The most frequent first.
  };
  uint64_t requests = 0;
  uint64_t invalid = 0;  // Those that are not web URLs.
  Change newly_blocked;
  Change freed;
};

// Screens `traffic` against both. Fails if either cannot give a verdict.
URLSIEVE_EXPORT absl::StatusOr<Rehearsal> Rehearse(const Database& before,
                                                   const Database& after,
                                                   Input& traffic);
URLSIEVE_EXPORT absl::StatusOr<Rehearsal> Rehearse(
    const Database& before, const Database& after,
    std::span<const std::string_view> traffic);

}  // namespace urlsieve

#endif  // URLSIEVE_COMPARE_H_
