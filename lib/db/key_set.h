// What is held in memory of the keys of one side's records. A record's key is
// its text with the case folded.
#ifndef URLSIEVE_DB_KEY_SET_H_
#define URLSIEVE_DB_KEY_SET_H_

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "db/host_map.h"
#include "urlsieve/database.h"
#include "urlsieve/filter.h"

namespace urlsieve::db {

// A longer name is asked about only where it has a size mark, as paths are.
// That keeps a URL of thousands of labels from costing their square.
inline constexpr size_t kLongestPlainName = 255;

// The hosts of one label that have rules, each with whether a rule is that
// label alone. Such a key stays out of the filter, where one false positive on
// "com" would send half of all traffic to disk.
using TopLevelNames = std::map<std::string, bool, std::less<>>;

struct KeySet {
  static absl::StatusOr<KeySet> Parse(std::string filter, std::string shapes);

  bool empty() const { return longest_key == 0; }

  std::unique_ptr<const Filter> filter;
  HostMap hosts;
  TopLevelNames top_level;
  LabelSet top_level_bits;  // The same, but quick to ask.
  size_t longest_key = 0;
  bool has_patterns = false;
};

class KeySetBuilder {
 public:
  KeySetBuilder(size_t most_rules, Detail detail);

  // `text` is a record's, and must outlive the builder. The anchor of a pattern
  // may end anywhere in a segment or a parameter.
  void Add(std::string_view text, bool is_anchor);

  bool empty() const { return longest_key_ == 0; }

  // The two sections that KeySet::Parse reads. Unless `choice` pins its size,
  // the filter has 12 bits a key, and no fewer than `least_bits`.
  absl::StatusOr<std::string> BuildFilter(const FilterChoice& choice,
                                          uint64_t least_bits) const;
  std::string BuildShapes() const;

 private:
  Detail detail_;
  std::vector<std::string_view> keys_;
  std::deque<std::string> folded_;
  std::vector<Mark> marks_;
  TopLevelNames top_level_;
  size_t longest_key_ = 0;
};

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_KEY_SET_H_
