#ifndef URLSIEVE_IO_REGEX_H_
#define URLSIEVE_IO_REGEX_H_

#include <re2/re2.h>

#include <string>
#include <string_view>

namespace urlsieve::io {

// A regular expression over bytes that ignores case and captures nothing.
class Regex {
 public:
  explicit Regex(const std::string& expression)
      : re_("(?is)" + expression, RE2::Latin1) {}

  // Anywhere in `text`, unless the expression is anchored.
  bool Matches(std::string_view text) const {
    return RE2::PartialMatch({text.data(), text.size()}, re_);
  }

 private:
  RE2 re_;
};

}  // namespace urlsieve::io

#endif  // URLSIEVE_IO_REGEX_H_
