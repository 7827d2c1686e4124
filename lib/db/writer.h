#ifndef URLSIEVE_DB_WRITER_H_
#define URLSIEVE_DB_WRITER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/internal.h"
#include "db/segment.h"
#include "rule/listing.h"
#include "urlsieve/database.h"

namespace urlsieve::db {

struct PackedListing;

// A database file that has not been stored yet.
struct Image {
  DatabaseInfo info;                // All but `blocks` and `memory_bytes`.
  std::vector<std::string> pieces;  // The file is these, one after another.

  URLSIEVE_INTERNAL std::string Joined() const;
};

// Collects rules, merges the equal ones, and lays out the file. The same feeds
// with the same rules give the same bytes, whatever the order of the rules.
class URLSIEVE_INTERNAL Writer {
 public:
  // Tests clear `hash_mask`, to make every placement hash collide.
  explicit Writer(uint32_t hash_mask = UINT32_MAX);
  ~Writer();

  // Returns the number by which listings name the feed.
  uint32_t AddFeed(std::string name);

  // For the feeds' facts and the Public Suffix List. Finish() counts the rules.
  DatabaseInfo& info();

  // Copies a listing of a rule that rule::Parse gave. Fails past kMaxRules.
  absl::Status Add(const rule::ListingView& listing);

  // The listing that Add() has last taken, until Finish().
  PackedListing* last_added() const;
  // Takes it out again.
  static void Remove(PackedListing* listing);

  // The keys of the rules that block or log, until Finish().
  KeySetBuilder ThreatKeys() const;

  // Fails if the patterns are past a limit.
  absl::StatusOr<Image> Finish(const FilterChoice& filter) &&;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// A filter that passes next to nothing, for a database of so few rules.
inline FilterChoice SmallFilter(size_t rules) {
  return {.bits = 1024 + 24 * rules};
}

absl::StatusOr<Segment::Shared> FinishInMemory(Writer&& writer,
                                               const FilterChoice& filter);

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_WRITER_H_
