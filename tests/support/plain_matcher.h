#ifndef URLSIEVE_TESTS_SUPPORT_PLAIN_MATCHER_H_
#define URLSIEVE_TESTS_SUPPORT_PLAIN_MATCHER_H_

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "urlsieve/result.h"

namespace urlsieve::testing {

// The matching rules of docs/rules.md, written to be plainly right: no filter,
// no keys, no file. It shares only lib/url with the library.
class PlainMatcher {
 public:
  // What a feed says of an entry.
  struct Statement {
    RuleKind kind = RuleKind::kBlock;
    std::string feed = "block";
    bool important = false;
    bool trusted = true;
    Details details = {};
  };

  struct Answer {
    Verdict verdict = Verdict::kClean;
    // If blocked or flagged: the most specific rules, with no "=" or "*.".
    std::set<std::string> rules = {};
    // Each as Describe() gives it.
    std::set<std::string> listings = {};
  };

  static std::string Describe(const Listing& listing);

  // `entry` is one that the compiler takes.
  void Add(std::string entry, const Statement& statement);

  Answer Check(const std::string& url) const;

 private:
  struct Rule {
    bool Matches(const std::string& url_host, std::string url_path,
                 const std::optional<std::string>& url_query,
                 const std::string& scheme) const;
    bool MatchesLiteral(std::string url_path,
                        const std::optional<std::string>& url_query) const;
    bool Overrides(const Rule& threat) const;
    bool IsHeldBackOn(const std::string& url_host) const;
    std::array<size_t, 3> Specificity() const;
    std::string Text() const;

    Statement says;
    bool host_only = false;
    // In these three, a blank stands for a wildcard.
    std::string host;  // Of a range: its text.
    std::string path;
    std::optional<std::string> query;
    std::string address_bits;  // Of an address or range: '4' or '6', then bits.
    bool is_range = false;
    bool case_sensitive = false;
    std::string regex;
  };

  static Rule Read(std::string entry);
  std::vector<const Rule*> RulesNear(const std::string& host) const;

  std::unordered_map<std::string, std::vector<Rule>> by_host_;
  std::vector<Rule> others_;  // Ranges, and patterns with no plain host.
};

}  // namespace urlsieve::testing

#endif  // URLSIEVE_TESTS_SUPPORT_PLAIN_MATCHER_H_
