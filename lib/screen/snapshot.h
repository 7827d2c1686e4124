#ifndef URLSIEVE_SCREEN_SNAPSHOT_H_
#define URLSIEVE_SCREEN_SNAPSHOT_H_

#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "db/reader.h"
#include "screen/fast_path.h"
#include "urlsieve/filter.h"

namespace urlsieve::screen {

// Small databases in memory, whose rules rank with those of the big one.
struct Overrides {
  // `layer` is in memory. Has the fast path watch its hosts.
  absl::Status Add(db::Reader::Shared layer);

  std::vector<db::Reader::Shared> layers;
  WatchList hosts;
};

// All that a verdict depends on.
struct Rules {
  // One of these two is set.
  db::Reader::Shared database = nullptr;
  std::shared_ptr<const Filter> bit_file = nullptr;

  bool filter_only = false;
  Overrides overrides = {};
};

// Rules and the fast path in front of them. Immutable: a change makes another.
struct Snapshot {
  Snapshot(Rules rules_in, uint64_t serial_in);

  Rules rules;
  uint64_t serial;                    // Counts the changes, from 1.
  std::optional<FastPath> fast_path;  // A bit file has none.
  // The fast path goes by the host, so what it clears must pass these too.
  std::vector<const rule::PatternSet*> siteless_patterns;
};

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_SNAPSHOT_H_
