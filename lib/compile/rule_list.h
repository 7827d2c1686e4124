#ifndef URLSIEVE_COMPILE_RULE_LIST_H_
#define URLSIEVE_COMPILE_RULE_LIST_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "urlsieve/database.h"

namespace urlsieve {

// A printed rule, taken apart.
struct RuleParts {
  explicit RuleParts(std::string_view printed);

  std::string_view host;  // Of a range, all of it.
  std::string_view path;
  std::optional<std::string_view> query;
  bool is_range = false;
  bool host_only = false;

  bool IsWholeHost() const { return !is_range && path.empty() && !query; }
};

// All of a database's rules in memory, sorted by text and then by kind.
class RuleList {
 public:
  static absl::StatusOr<RuleList> Load(const Database& database);

  // A copy would point into the original.
  RuleList(RuleList&&) noexcept = default;

  std::span<const StoredRule> rules() const { return rules_; }

 private:
  RuleList() = default;

  // What the rules point into.
  std::deque<std::string> texts_;
  std::set<std::vector<uint32_t>> feed_sets_;
  std::vector<StoredRule> rules_;
};

}  // namespace urlsieve

#endif  // URLSIEVE_COMPILE_RULE_LIST_H_
