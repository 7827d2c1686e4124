#ifndef URLSIEVE_SCREEN_SNAPSHOT_H_
#define URLSIEVE_SCREEN_SNAPSHOT_H_

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "db/reader.h"
#include "screen/fast_path.h"
#include "urlsieve/filter.h"

namespace urlsieve::screen {

// All that a verdict depends on.
struct Rules {
  // Takes the overrides into memory, and has the fast path watch their hosts.
  absl::Status SetOverrides(const db::Reader::Shared& reader);

  // One of these two is set.
  db::Reader::Shared database = nullptr;
  std::shared_ptr<const Filter> bit_file = nullptr;

  bool filter_only = false;
  db::Reader::Shared overrides = nullptr;
  WatchList override_hosts = {};
};

// Rules and the fast path in front of them. Immutable: a change makes another
// one.
struct Snapshot {
  Snapshot(Rules rules_in, uint64_t serial_in);

  Rules rules;
  uint64_t serial;                    // Counts the changes, from 1.
  std::optional<FastPath> fast_path;  // A bit file has none.
};

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_SNAPSHOT_H_
