#include "io/date.h"

#include <array>
#include <chrono>
#include <optional>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/words.h"

namespace urlsieve::io {
namespace {

using Outcome = Date::Outcome;

constexpr ByteSet kDigits("0123456789");
constexpr std::string_view kMonths[] = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::string_view kWeekdays[] = {"monday",   "tuesday", "wednesday",
                                          "thursday", "friday",  "saturday",
                                          "sunday"};

std::string_view Take(std::string_view& rest, size_t size) {
  const std::string_view taken = rest.substr(0, size);
  rest.remove_prefix(taken.size());
  return taken;
}

std::string_view TakeDigits(std::string_view& rest) {
  return Take(rest, kDigits.Span(rest));
}

std::string_view Letters(std::string_view text) {
  size_t size = 0;
  while (size < text.size() && absl::ascii_isalpha(text[size])) ++size;
  return text.substr(0, size);
}

// For up to 18 digits.
int64_t Number(std::string_view digits) {
  int64_t number = 0;
  for (const char digit : digits) number = 10 * number + (digit - '0');
  return number;
}

// Takes one of `names`, or three letters or more of it, and gives its place
// from 1. Zero if there is none.
int TakeName(std::string_view& rest, std::span<const std::string_view> names) {
  const std::string_view word = Letters(rest);
  for (size_t i = 0; word.size() >= 3 && i < names.size(); ++i) {
    if (!IsOneOf(word, {names[i].substr(0, word.size())})) continue;
    rest.remove_prefix(word.size());
    return i + 1;
  }
  return 0;
}

void SkipGap(std::string_view& rest) {
  static constexpr ByteSet kGap(" ,");
  rest.remove_prefix(kGap.Span(rest));
}

// One of a date's three fields.
struct Field {
  int64_t value = 0;
  size_t digits = 0;  // Zero for a month's name.
};

std::optional<Field> TakeField(std::string_view& rest) {
  const std::string_view digits = TakeDigits(rest);
  if (digits.empty()) {
    const int month = TakeName(rest, kMonths);
    return month == 0 ? std::nullopt : std::optional(Field{month, 0});
  }
  if (digits.size() > 4) return std::nullopt;
  if (IsOneOf(Letters(rest), {"st", "nd", "rd", "th"})) rest.remove_prefix(2);
  return Field{Number(digits), digits.size()};
}

Date Midnight(int64_t year, int64_t month, int64_t day) {
  if (month > 12 || day > 31) return {};
  if (year <= 1) return {Outcome::kAbsent};
  const std::chrono::year_month_day date{std::chrono::year(year),
                                         std::chrono::month(month),
                                         std::chrono::day(day)};
  if (!date.ok()) return {};
  const std::chrono::sys_seconds time = std::chrono::sys_days(date);
  return {Outcome::kRead, time.time_since_epoch().count()};
}

Date TakeDay(std::string_view& rest) {
  if (kDigits.Span(rest) >= 8) {
    const int64_t number = Number(Take(rest, 8));
    return Midnight(number / 10000, number / 100 % 100, number % 100);
  }
  if (TakeName(rest, kWeekdays) != 0) SkipGap(rest);
  static constexpr ByteSet kSeparators("-/., ");
  std::array<Field, 3> fields;
  bool dotted = false;
  for (size_t i = 0; i < fields.size(); ++i) {
    if (i > 0) dotted = Take(rest, kSeparators.Span(rest)).starts_with('.');
    const std::optional<Field> field = TakeField(rest);
    if (!field) return {};
    fields[i] = *field;
  }
  const auto [a, b, c] = fields;
  if (a.digits == 4 && c.digits != 0) {
    return Midnight(a.value, b.value, c.value);
  }
  if (c.digits != 4)
    return {c.digits == 2 ? Outcome::kAmbiguous : Outcome::kUnreadable};
  if (a.digits == 0) return Midnight(c.value, a.value, b.value);
  if (b.digits == 0 || dotted || a.value > 12 || a.value == b.value) {
    return Midnight(c.value, b.value, a.value);
  }
  return b.value > 12 ? Midnight(c.value, a.value, b.value)
                      : Date{Outcome::kAmbiguous};
}

// Takes "H:MM[:SS]" or "HH[MM[SS]]", and gives it in seconds.
std::optional<int64_t> TakeClock(std::string_view& rest) {
  int64_t seconds = 0;
  for (const auto& [unit, most] : {std::pair{3600, 24}, {60, 59}, {1, 60}}) {
    if (unit != 3600) ConsumePrefix(rest, ":");
    const int64_t count = Number(Take(rest, kDigits.Span(rest.substr(0, 2))));
    if (count > most) return std::nullopt;
    seconds += unit * count;
  }
  return seconds;
}

// The seconds from midnight UTC to the time, if any, that follows a day.
std::optional<int64_t> ReadTime(std::string_view rest) {
  // Web servers write "02/Jan/2027:03:04:05 +0000".
  static constexpr ByteSet kMarks("Tt:");
  rest.remove_prefix(kMarks.Span(rest.substr(0, 1)));
  SkipGap(rest);
  std::optional<int64_t> time = TakeClock(rest);
  if (!time) return std::nullopt;
  if (ConsumePrefix(rest, ".") || ConsumePrefix(rest, ",")) TakeDigits(rest);
  SkipGap(rest);
  if (IsOneOf(Letters(rest), {"am", "pm"})) {
    constexpr int64_t kHalfDay = 12 * 3600;
    *time = *time % kHalfDay + (IsOneOf(Take(rest, 2), {"pm"}) ? kHalfDay : 0);
    SkipGap(rest);
  }
  if (IsOneOf(Letters(rest), {"z", "utc", "gmt"})) {
    rest.remove_prefix(Letters(rest).size());
  }
  if (rest.size() > 1 && (rest[0] == '+' || rest[0] == '-')) {
    const int sign = Take(rest, 1) == "+" ? 1 : -1;
    const std::optional<int64_t> offset = TakeClock(rest);
    if (!offset) return std::nullopt;
    *time -= sign * *offset;
  }
  const bool ends = rest.empty() || IsOneOf(rest, {" UTC", "(UTC)"});
  return ends ? time : std::nullopt;
}

// Most dates are "2027-01-02T03:04:05Z", or that with no "T" or no "Z".
std::optional<int64_t> ReadUsualForm(std::string_view text) {
  constexpr std::string_view kForm = "0000-00-00T00:00:00";
  ConsumeSuffix(text, "Z");
  if (text.size() != kForm.size()) return std::nullopt;
  bool fits = true;
  for (size_t i = 0; i < kForm.size(); ++i) {
    fits &= kForm[i] == '0' ? text[i] >= '0' && text[i] <= '9'
                            : text[i] == kForm[i] || text[i] == ' ';
  }
  if (!fits) return std::nullopt;
  const auto pair = [text](size_t at) { return Number({&text[at], 2}); };
  const Date day = Midnight(100 * pair(0) + pair(2), pair(5), pair(8));
  if (day.seconds <= 0 || pair(11) > 23 || pair(14) > 59 || pair(17) > 59) {
    return std::nullopt;
  }
  return day.seconds + 3600 * pair(11) + 60 * pair(14) + pair(17);
}

std::optional<int64_t> ReadUnixTime(std::string_view text) {
  const std::string_view digits = TakeDigits(text);
  if (ConsumePrefix(text, ".")) TakeDigits(text);
  if (!text.empty()) return std::nullopt;
  if (digits.size() == 9 || digits.size() == 10) return Number(digits);
  if (digits.size() == 13 || digits.size() == 16 || digits.size() == 19) {
    return Number(digits.substr(0, 10));
  }
  return std::nullopt;
}

}  // namespace

Date ReadDate(std::string_view text) {
  if (const std::optional<int64_t> seconds = ReadUsualForm(text)) {
    return {Outcome::kRead, *seconds};
  }
  text = Trim(text);
  if (IsOneOf(text, {"", "never", "none", "null", "n/a", "-", "0"})) {
    return {Outcome::kAbsent};
  }
  if (const std::optional<int64_t> seconds = ReadUnixTime(text)) {
    return {Outcome::kRead, *seconds};
  }
  const Date day = TakeDay(text);
  if (day.outcome != Outcome::kRead) return day;
  const std::optional<int64_t> time = ReadTime(text);
  if (!time) return {};
  const int64_t seconds = day.seconds + *time;
  return seconds > 0 ? Date{Outcome::kRead, seconds} : Date{Outcome::kAbsent};
}

}  // namespace urlsieve::io
