#ifndef URLSIEVE_FEED_WHERE_H_
#define URLSIEVE_FEED_WHERE_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace urlsieve::feed {

// The user's conditions on a feed's records. See FeedOptions::where.
class Where {
 public:
  static absl::StatusOr<Where> Parse(std::span<const std::string> conditions);

  bool empty() const { return conditions_.empty(); }

  // Whether a condition is on the column or member of this name.
  bool Names(std::string_view name) const;

  // Whether one asks for values of it, and so overrules what they would mean.
  bool Overrules(std::string_view name) const;

  // Whether a record meets all conditions. A name may come several times, and
  // then any of its values will do. One that is missing has an empty value.
  bool Selects(std::span<const std::string_view> names,
               std::span<const std::string_view> values);

  // Fails if a condition is on a name that no record has had.
  absl::Status CheckAllSeen() const;

 private:
  enum class Test : uint8_t {
    kNotEqual,
    kAtMost,
    kAtLeast,
    kEqual,
    kLess,
    kMore,
  };

  struct Condition {
    bool Holds(std::string_view value) const;

    std::string name;
    Test test;
    std::string operand;
    bool seen = false;
  };

  std::vector<Condition> conditions_;
};

// Whether a cell says yes, or no, in one of the usual ways.
bool IsOn(std::string_view cell);
bool IsOff(std::string_view cell);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_WHERE_H_
