#ifndef URLSIEVE_FEED_PATTERN_H_
#define URLSIEVE_FEED_PATTERN_H_

#include <re2/re2.h>

#include <string>
#include <string_view>

namespace urlsieve::feed {

// A regular expression over bytes that ignores case and captures nothing.
class Pattern {
 public:
  explicit Pattern(const std::string& expression)
      : re_("(?is)" + expression, RE2::Latin1) {}

  // Anywhere in `text`, unless the expression is anchored.
  bool Matches(std::string_view text) const {
    return RE2::PartialMatch({text.data(), text.size()}, re_);
  }

 private:
  RE2 re_;
};

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_PATTERN_H_
