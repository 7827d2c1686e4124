#ifndef URLSIEVE_FEED_DETAILS_H_
#define URLSIEVE_FEED_DETAILS_H_

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "feed/sink.h"
#include "feed/where.h"

namespace urlsieve::feed {

// The columns of a table, or members of a record, that hold its threat,
// reference and dates.
class DetailColumns {
 public:
  // Whether a column of this name may be one.
  static bool Wants(std::string_view name);

  DetailColumns(std::span<const std::string> names, const Where& where);

  // What it sets lasts as long as the cells, or until the next call.
  void Read(std::span<const std::string_view> cells, Finding& finding);

 private:
  // For each detail, the best first. The first cell with a value counts.
  std::array<std::vector<size_t>, 5> columns_;
  bool is_phishing_ = false;
  bool outlives_expiry_ = false;
  std::string threat_;
};

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_DETAILS_H_
