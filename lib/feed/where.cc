#include "feed/where.h"

#include <algorithm>
#include <compare>

#include "absl/strings/numbers.h"
#include "base/words.h"
#include "feed/headings.h"
#include "io/date.h"

namespace urlsieve::feed {
namespace {

// In the order of Where::Test.
constexpr std::string_view kSigns[] = {"!=", "<=", ">=", "=", "<", ">"};

bool ReadNumber(std::string_view text, double& number) {
  ConsumeSuffix(text, "%");
  return absl::SimpleAtod(ToAbsl(text), &number);
}

// As numbers, or else as dates.
std::partial_ordering Compare(std::string_view a, std::string_view b) {
  if (double x = 0, y = 0; ReadNumber(a, x) && ReadNumber(b, y)) return x <=> y;
  const int64_t x = io::ReadDate(a).seconds;
  const int64_t y = io::ReadDate(b).seconds;
  return x != 0 && y != 0 ? x <=> y : std::partial_ordering::unordered;
}

bool IsAnyOf(std::string_view value, std::string_view choices) {
  if (choices == "*") return true;
  do {
    const std::string_view choice = Trim(TakeUntil(choices, '|'));
    if (IsOneOf(value, {choice}) || (IsOn(value) && IsOn(choice)) ||
        (IsOff(value) && IsOff(choice)) || Compare(value, choice) == 0) {
      return true;
    }
  } while (!choices.empty());
  return false;
}

}  // namespace

bool IsOn(std::string_view cell) {
  return IsOneOf(cell, {"1", "1.0", "1,0", "true", "t", "yes", "y"});
}

bool IsOff(std::string_view cell) {
  return IsOneOf(cell, {"0", "0.0", "0,0", "false", "f", "no", "n"});
}

absl::StatusOr<Where> Where::Parse(std::span<const std::string> conditions) {
  Where where;
  for (const std::string_view text : conditions) {
    const std::string_view name = text.substr(0, text.find_first_of("!<>="));
    std::string_view operand = text.substr(name.size());
    size_t sign = 0;
    while (sign < std::size(kSigns) && !ConsumePrefix(operand, kSigns[sign])) {
      ++sign;
    }
    if (sign == std::size(kSigns) || Trim(name).empty()) {
      return absl::InvalidArgumentError(Concat(
          "--where ", text,
          ": write a column's name, one of = != < <= > >=, and a value"));
    }
    const auto test = static_cast<Test>(sign);
    if (test == Test::kEqual) ConsumePrefix(operand, "=");
    operand = Unquote(Trim(operand));
    if (test != Test::kEqual && test != Test::kNotEqual &&
        Compare(operand, operand) != 0) {
      return absl::InvalidArgumentError(
          Concat("--where ", text, ": ", kSigns[sign],
                 " takes a number, or a date as YYYY-MM-DD"));
    }
    where.conditions_.push_back(
        {std::string(Trim(name)), test, std::string(operand)});
  }
  return where;
}

bool Where::Names(std::string_view name) const {
  return std::ranges::any_of(
      conditions_, [name](auto& each) { return SameName(each.name, name); });
}

bool Where::Overrules(std::string_view name) const {
  return std::ranges::any_of(conditions_, [name](const Condition& each) {
    return each.test != Test::kNotEqual && SameName(each.name, name);
  });
}

// For kNotEqual, whether it is equal.
bool Where::Condition::Holds(std::string_view value) const {
  if (test == Test::kEqual || test == Test::kNotEqual) {
    return IsAnyOf(value, operand);
  }
  const std::partial_ordering order = Compare(value, operand);
  if (order == 0) return test == Test::kAtMost || test == Test::kAtLeast;
  if (order < 0) return test == Test::kAtMost || test == Test::kLess;
  return order > 0 && (test == Test::kAtLeast || test == Test::kMore);
}

bool Where::Selects(std::span<const std::string_view> names,
                    std::span<const std::string_view> values) {
  bool selected = true;
  for (Condition& condition : conditions_) {
    bool found = false;
    bool holds = false;
    for (size_t i = 0; i < std::min(names.size(), values.size()); ++i) {
      if (!SameName(names[i], condition.name)) continue;
      condition.seen = found = true;
      holds = holds || condition.Holds(values[i]);
    }
    if (!found) holds = condition.Holds("");
    selected &= holds != (condition.test == Test::kNotEqual);
  }
  return selected;
}

absl::Status Where::CheckAllSeen() const {
  const auto unseen = std::ranges::find(conditions_, false, &Condition::seen);
  if (unseen == conditions_.end()) return absl::OkStatus();
  return absl::InvalidArgumentError(Concat("has no column or member named ",
                                           unseen->name,
                                           ", which --where asks for"));
}

}  // namespace urlsieve::feed
