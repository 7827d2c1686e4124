#ifndef URLSIEVE_DATABASE_H_
#define URLSIEVE_DATABASE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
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
}

inline constexpr size_t kMaxRuleBytes = size_t{64} << 10;
inline constexpr uint64_t kMaxRules = 150'000'000;

// The filter in front of a database's exact rules.
struct FilterChoice {
  enum class Kind : uint8_t { kBloom, kRibbon };
  Kind kind = Kind::kBloom;
  // Zero means 5,000,000 bits, or 12 bits a key if that is more.
  uint64_t bits = 0;
};

struct FeedInfo {
  std::string name;
  uint64_t rules = 0;         // Distinct rules that it lists.
  uint64_t unique_rules = 0;  // Those that no other feed lists.
};

struct DatabaseInfo {
  uint32_t format_version = 0;
  uint64_t id = 0;  // A digest of the contents.
  uint64_t file_bytes = 0;
  uint64_t memory_bytes = 0;  // Held while it is open.
  uint64_t blocks = 0;
  uint64_t block_rules = 0;
  uint64_t allow_rules = 0;  // Exceptions included.
  uint64_t range_rules = 0;  // How many of all rules are address ranges.
  std::vector<FeedInfo> feeds;
};

// A rule as it is stored. The views last until the visitor returns.
struct StoredRule {
  std::string_view text;  // Compiles back to the same rule.
  RuleKind kind = RuleKind::kBlock;
  std::span<const uint32_t> feeds;  // Indexes into DatabaseInfo::feeds.
};

// A compiled blocklist. Immutable and thread-safe; copies share one open file.
class URLSIEVE_EXPORT Database {
 public:
  // Reads and verifies all but the exact rules, which are read and verified a
  // block at a time when needed. Errors name the file and the cause.
  static absl::StatusOr<Database> Open(const std::string& path);

  // Takes a whole file's contents, and verifies all of them.
  static absl::StatusOr<Database> FromBytes(std::string bytes);

  explicit Database(std::shared_ptr<const db::Reader> reader);

  const DatabaseInfo& info() const;
  const Filter& filter() const;

  // Visits every rule, in no useful order, verifying each block on the way.
  absl::Status ForEachRule(
      const std::function<void(const StoredRule&)>& visit) const;

  // The same rules behind another filter, wholly in memory.
  absl::StatusOr<Database> WithFilter(const FilterChoice& filter) const;

  // For the library's own use.
  const std::shared_ptr<const db::Reader>& reader() const { return reader_; }

 private:
  std::shared_ptr<const db::Reader> reader_;
};

}  // namespace urlsieve

#endif  // URLSIEVE_DATABASE_H_
