#ifndef URLSIEVE_FEED_STANDING_H_
#define URLSIEVE_FEED_STANDING_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "feed/format.h"

namespace urlsieve::feed {

// The columns of a table, or members of a record, that say whether the
// publisher stands by it: it may be withdrawn, allowed, or only to be logged.
class StandingColumns {
 public:
  // Whether a column of this name may be one.
  static bool Wants(std::string_view name);

  // Leaves out those that --where overrules.
  StandingColumns(std::span<const std::string> names, const Feed& feed);

  // Sets the finding's skip or its kind, if the cells call for that. A feed of
  // allow rules keeps the rows that are benign, allowed or not for detection.
  void Read(std::span<const std::string_view> cells, Finding& finding) const;

 private:
  std::vector<std::pair<size_t, uint8_t>> columns_;  // With their meanings.
  bool allows_;
};

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_STANDING_H_
