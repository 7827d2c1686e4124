#include "db/rule.h"

#include <gtest/gtest.h>

#include "support/status.h"

namespace urlsieve::db {
namespace {

// The printed rule, or why there is none.
std::string Read(const std::string& entry) {
  std::string scratch;
  const absl::StatusOr<ParsedEntry> parsed = ParseEntry(entry, scratch);
  return parsed.ok() ? PrintRule(parsed->rule) : testing::ErrorOf(parsed);
}

TEST(Entries, BecomeRulesThatReadBackAsThemselves) {
  const std::vector<std::pair<std::string, std::string>> examples = {
      {" HTTPS://A.example:81/b/ ", "a.example/b"},
      {"a.example/b/?c#d", "a.example/b?c"},
      {"https://a.example/#!b", "a.example?"},
      {".a.example", "*.a.example"},
      {"http://*.a.example/", "*.a.example"},
      {"=a.example", "=a.example"},
      {"http://intranet/a", "*.intranet/a"},
      {"*.192.0.2.1", "192.0.2.1"},
      {"http://*.0xc0.0.513/", "192.0.2.1"},
      {"192.0.2.1/32", "192.0.2.1"},
      {"192.0.2.63/1", "192.0.2.63/1"},
      {"http://192.0.2.0/24", "=192.0.2.0/24"},
      {"2001:DB8:0::/32", "2001:db8::/32"},
      {"2001:db8::1", "[2001:db8::1]"}};
  for (const auto& [entry, rule] : examples) {
    EXPECT_EQ(Read(entry), rule);
    EXPECT_EQ(Read(rule), rule);
  }
}

TEST(Entries, ThatNobodyMeantAreRefused) {
  const std::vector<std::pair<std::string, std::string>> examples = {
      {"domain", "a word with no dot"},
      {"n/a", "a word with no dot"},
      {"12345", "a word with no dot"},
      {"...", "no host"},
      {"./list.txt", "no host"},
      {"abuse@a.example", "an e-mail address"},
      {"see a.example", "a table row or prose"},
      {"http://a.example,2027", "a table row or prose"},
      {"ad*.example", "a pattern in the host"},
      {"a.example/" + std::string(kMaxRuleBytes, 'b'),
       "longer than the limit of 64 KiB a rule"}};
  for (const auto& [entry, reason] : examples) EXPECT_EQ(Read(entry), reason);
}

}  // namespace
}  // namespace urlsieve::db
