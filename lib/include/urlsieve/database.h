#ifndef URLSIEVE_DATABASE_H_
#define URLSIEVE_DATABASE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "urlsieve/export.h"
#include "urlsieve/listing.h"

namespace urlsieve {

class Filter;
namespace db {
class Reader;
struct Access;
}  // namespace db

inline constexpr uint64_t kMaxRules = 150'000'000;

// The filter in front of a database's exact rules.
struct FilterChoice {
  enum class Kind : uint8_t { kBloom, kRibbon };
  Kind kind = Kind::kBloom;
  // Zero means 5,000,000 bits, or 12 bits a key if that is more. Only then does
  // each key also get a mark of 10 bits, which makes screening faster.
  uint64_t bits = 0;
};

// How current a feed is, as `urlsieve update` records it.
struct Freshness {
  // Times are seconds since 1970.
  bool IsStale(int64_t now) const {
    return fetched_at == 0 || (max_age != 0 && Age(now) >= max_age);
  }
  int64_t Age(int64_t now) const {
    return now > fetched_at ? now - fetched_at : 0;
  }
  bool operator==(const Freshness&) const = default;

  // Its last successful download, or when a local feed was last written. Zero
  // if the database has had to do without it.
  int64_t fetched_at = 0;
  int64_t max_age = 0;     // In seconds. Zero for no limit.
  std::string error = {};  // Why the last attempt failed, if it did.
};

// What a database records of a feed. Format version 1 has the first four only.
struct FeedInfo {
  std::string name;
  uint64_t rules = 0;         // Distinct rules that it lists.
  uint64_t unique_rules = 0;  // Those that no other feed lists.
  // kBlock, kLog, kAllow or kProtect.
  RuleKind role = RuleKind::kBlock;
  std::string format = {};
  bool trusted = false;  // It was taken at its word.
  bool ends_with_line_end = false;
  uint64_t held_back = 0;  // How many of its rules are.
  uint64_t skipped = 0;    // Records that gave no rule.
  // For a section of a feed in the rules format: that feed's index.
  std::optional<uint32_t> section_of = {};
  std::optional<Freshness> freshness = {};

  bool operator==(const FeedInfo&) const = default;
};

struct DatabaseInfo {
  uint32_t format_version = 0;
  uint64_t id = 0;  // A digest of the contents.
  uint64_t file_bytes = 0;
  uint64_t memory_bytes = 0;  // Held while it is open.
  uint64_t blocks = 0;
  uint64_t block_rules = 0;  // Those held back included.
  uint64_t log_rules = 0;
  uint64_t allow_rules = 0;  // Of all the kinds that override.
  // How many of all rules are address ranges, and patterns.
  uint64_t range_rules = 0;
  uint64_t pattern_rules = 0;
  std::vector<FeedInfo> feeds;
  // The date and digest of the one that it was compiled with.
  std::string public_suffix_list;
};

// A compiled blocklist. Immutable and thread-safe; copies share one open file.
class URLSIEVE_EXPORT Database {
 public:
  // Reads and verifies all but the exact rules, which are read and verified a
  // block at a time when needed. Errors name the file and the cause.
  static absl::StatusOr<Database> Open(const std::string& path);

  // Takes a whole file's contents, and verifies all of them.
  static absl::StatusOr<Database> FromBytes(std::string bytes);

  // A small database, such as for overrides, that needs no compiler. Each rule
  // is a name, URL, address, range or pattern, and is taken at its word. With
  // no Public Suffix List at hand, a name of two labels or more always covers
  // its subdomains. The default feed is "memory".
  static absl::StatusOr<Database> FromListings(
      const std::vector<Listing>& listings);

  const DatabaseInfo& info() const;
  const Filter& filter() const;

  // Visits every listing, expired ones too, in no useful order. Verifies each
  // block on the way.
  absl::Status ForEachListing(
      const std::function<void(const Listing&)>& visit) const;

 private:
  friend struct db::Access;
  explicit Database(std::shared_ptr<const db::Reader> reader);

  std::shared_ptr<const db::Reader> reader_;
  std::shared_ptr<const std::string> path_;
};

}  // namespace urlsieve

#endif  // URLSIEVE_DATABASE_H_
