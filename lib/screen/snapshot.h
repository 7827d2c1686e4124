#ifndef URLSIEVE_SCREEN_SNAPSHOT_H_
#define URLSIEVE_SCREEN_SNAPSHOT_H_

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "db/reader.h"
#include "screen/fast_path.h"
#include "url/unwrap.h"
#include "urlsieve/filter.h"

namespace urlsieve::screen {

// All that a verdict depends on.
struct Rules {
  // Calls `visit` with each reader and each of its segments, the database
  // first.
  template <typename Visit>
  void ForEachSegment(const Visit& visit) const {
    const auto visit_reader = [&visit](const db::Reader::Shared& reader) {
      if (reader == nullptr) return;
      visit(*reader, reader->base());
      if (reader->additions() != nullptr) visit(*reader, *reader->additions());
    };
    visit_reader(database);
    for (const auto& [owner, reader] : overrides) visit_reader(reader);
  }

  // The one segment that may be large, and not in memory.
  bool IsMain(const db::Segment& segment) const {
    return database != nullptr && &segment == &database->base();
  }

  // At most one of these two is set.
  db::Reader::Shared database = nullptr;
  std::shared_ptr<const Filter> bit_file = nullptr;

  bool filter_only = false;
  std::vector<url::Wrapper> wrappers = {};  // The operator's own.
  // Small databases in memory, whose rules rank with those of the big one.
  std::map<int, db::Reader::Shared> overrides = {};
  // Why some owner's rules are missing. While any are, no URL can be cleared.
  std::map<int, absl::Status> gaps = {};
};

// Rules and the fast path in front of them. Immutable: a change makes another.
struct Snapshot {
  explicit Snapshot(Rules rules_in);

  Rules rules;
  std::optional<FastPath> fast_path;  // Only for a complete database.
  // The fast path goes by the host, so what it clears must pass these too.
  std::vector<const rule::PatternSet*> siteless_patterns;
};

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_SNAPSHOT_H_
