#ifndef URLSIEVE_TESTS_SUPPORT_PLAIN_MATCHER_H_
#define URLSIEVE_TESTS_SUPPORT_PLAIN_MATCHER_H_

#include <array>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "urlsieve/result.h"

namespace urlsieve::testing {

// The matching rules of docs/rules.md, written to be plainly right: no filter,
// no keys, no file. It shares only the front end and the unwrapper with the
// library.
class PlainMatcher {
 public:
  struct Answer {
    Verdict verdict = Verdict::kClean;
    std::string rule = {};  // If blocked: its text, with no "=" or "*.".
  };

  // `entry` is one that the compiler accepts.
  void Add(std::string entry, bool allow = false);

  Answer Check(const std::string& url) const;

 private:
  struct Rule {
    bool allow = false;
    bool host_only = false;
    std::string host;          // Of a range: its text.
    std::string address_bits;  // Of an address or range: '4' or '6', then bits.
    std::string path;
    std::optional<std::string> query;
    bool case_sensitive = false;

    bool Matches(std::string url_path,
                 std::optional<std::string> url_query) const;
    std::array<size_t, 3> Specificity() const;
    std::string Text() const;
  };

  std::vector<const Rule*> RulesOn(const std::string& host) const;

  std::unordered_map<std::string, std::vector<Rule>> by_host_;
  std::vector<Rule> ranges_;
};

}  // namespace urlsieve::testing

#endif  // URLSIEVE_TESTS_SUPPORT_PLAIN_MATCHER_H_
