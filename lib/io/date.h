// Dates as people and programs write them.
#ifndef URLSIEVE_IO_DATE_H_
#define URLSIEVE_IO_DATE_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace urlsieve::io {

struct Date {
  enum class Outcome : uint8_t {
    kRead,
    kAbsent,     // Empty, a word such as "never", or a program's zero time.
    kAmbiguous,  // "01/02/2027".
    kUnreadable,
  };
  bool is_date() const {
    return outcome == Outcome::kRead || outcome == Outcome::kAmbiguous;
  }

  Outcome outcome = Outcome::kUnreadable;
  int64_t seconds = 0;  // Since 1970, UTC. Zero unless it was read.
};

// Reads RFC 3339, Y/M/D, YYYYMMDD, D.M.Y, dates with the month's name, and Unix
// time in seconds or in their thousandths, millionths or billionths. The time
// defaults to 00:00 and the zone to UTC.
Date ReadDate(std::string_view text);

// ReadDate() for a column, in which a date is often the one before it.
class DateReader {
 public:
  Date Read(std::string_view text) {
    if (text != last_text_) last_ = ReadDate(last_text_ = text);
    return last_;
  }

 private:
  std::string last_text_;
  Date last_ = {Date::Outcome::kAbsent};
};

}  // namespace urlsieve::io

#endif  // URLSIEVE_IO_DATE_H_
