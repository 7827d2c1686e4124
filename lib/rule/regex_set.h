#ifndef URLSIEVE_RULE_REGEX_SET_H_
#define URLSIEVE_RULE_REGEX_SET_H_

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace urlsieve::rule {

// Says what is wrong with a rule's regular expression, in a fixed phrase.
absl::Status CheckRegex(std::string_view expression);

// Lower-case strings of `least_size` bytes or more, of which every text that
// `expression` matches holds one. Empty if there are no such.
std::vector<std::string> RequiredStrings(std::string_view expression,
                                         size_t least_size);

// Regular expressions that are matched together, in one pass over a text and in
// any letter case. Thread-safe.
class RegexSet {
 public:
  // Fails if they are too large together.
  static absl::StatusOr<RegexSet> Compile(
      std::span<const std::string_view> expressions);

  RegexSet(RegexSet&&) noexcept;
  RegexSet& operator=(RegexSet&&) noexcept;
  ~RegexSet();

  // The most steps that one byte of a text can take.
  size_t program_size() const;

  // Sets `matches` to the indexes of those that match anywhere in `text`.
  absl::Status Match(std::string_view text, std::vector<int>& matches) const;

 private:
  struct Program;
  explicit RegexSet(std::unique_ptr<Program> program);

  std::unique_ptr<Program> program_;
};

}  // namespace urlsieve::rule

#endif  // URLSIEVE_RULE_REGEX_SET_H_
