#ifndef URLSIEVE_RULE_REGEX_SET_H_
#define URLSIEVE_RULE_REGEX_SET_H_

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace urlsieve::rule {

// Says what is wrong with a rule's regular expression, in a fixed phrase.
absl::Status CheckRegex(std::string_view expression);

// Lower-case strings that a text must hold for an expression to match it.
struct RequiredStrings {
  // `one_of` is chosen for the `worth` of its strings.
  static RequiredStrings Of(std::string_view expression,
                            absl::FunctionRef<size_t(std::string_view)> worth);

  std::vector<std::string> one_of;  // Empty if nothing is known.
  std::vector<std::string> all_of;
};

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
