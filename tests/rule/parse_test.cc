#include "rule/parse.h"

#include <gtest/gtest.h>

#include "support/status.h"
#include "urlsieve/listing.h"

namespace urlsieve::rule {
namespace {

bool IsSuffix(std::string_view name) {
  return IsOneLabel(name) || name == "co.uk";
}

// The printed rule, or why there is none.
std::string Read(const std::string& entry) {
  std::string scratch;
  const absl::StatusOr<Parsed> parsed = Parse(entry, IsSuffix, scratch);
  return parsed.ok() ? parsed->rule.ToString() : testing::ErrorOf(parsed);
}

TEST(Entries, BecomeRulesThatReadBackAsThemselves) {
  const std::vector<std::pair<std::string, std::string>> examples = {
      {" HTTPS://A.example:81/b/ ", "a.example/b"},
      {"a.example/b/?c#d", "a.example/b?c"},
      {"https://a.example/#!b", "a.example?"},
      {".a.example", "a.example"},
      {".co.uk", "*.co.uk"},
      {"co.uk", "=co.uk"},
      {"https://co.uk/#!a", "=co.uk?"},
      {"http://*.a.example/", "a.example"},
      {"=a.example", "=a.example"},
      {"http://intranet/a", "*.intranet/a"},
      {"*.192.0.2.1", "192.0.2.1"},
      {"http://*.0xc0.0.513/", "192.0.2.1"},
      {"**.0xc0.0.513/a", "192.0.2.1/a"},
      {"192.0.2.1/32", "192.0.2.1"},
      {"192.0.2.63/1", "192.0.2.63/1"},
      {"http://192.0.2.0/24", "=192.0.2.0/24"},
      {"2001:DB8:0::/32", "2001:db8::/32"},
      {"2001:db8::1", "[2001:db8::1]"},
      {"a.example/**/%62*", "a.example/*/b*"},
      {"PAY-*.example", "pay-*.example"},
      {"*/wp-content/*/x", "*/wp-content/*/x"},
      {"*.*.example/a*", "*.example/a*"},
      {"=a*.b.example?c=*", "=a*.b.example?c=*"},
      {"a.example/kit/*", "a.example/kit"},
      {"http://a.example/kit/*", "a.example/kit"},
      {"http://a.example/*", "a.example"},
      {"http://a.example/a*b/*", "a.example/a%2Ab"},
      {"http://a.example/a*", "a.example/a%2A"},
      {"a(..)b.example/(.)", "a%28.)b.example/(.)"},
      {"a.example/%2A/*.exe", "a.example/%2A/*.exe"},
      {R"(/^https?:.*\.exe$/)", R"(/^https?:.*\.exe$/)"}};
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
      {"http://ad*.example", "a * or = in the host of a full URL"},
      {"*", "a word with no dot"},
      {"*bold*", "a word with no dot"},
      {"*/*", "a pattern that covers every URL"},
      {"bü*.example", "a * in an international label"},
      {"b%FF*.example", "a * in an international label"},
      {"**.=a.example", "a * or = in the host of a full URL"},
      {"/gate/", "a path with no host"},
      {"/a(b/", "a bad regular expression: missing )"},
      {"/a(?=b)/", "a bad regular expression: invalid perl operator"},
      {"/(a{1000}){1000}/",
       "a bad regular expression: invalid repetition size"},
      {"/a+ b/", "a regular expression with a byte that URLs have only as %XX"},
      {"/" + std::string(5000, 'a') + "+/",
       "longer than the limit of 4 KiB a regular expression"},
      {"a.example/" + std::string(kMaxRuleBytes, 'b'),
       "longer than the limit of 64 KiB a rule"}};
  for (const auto& [entry, reason] : examples) EXPECT_EQ(Read(entry), reason);
}

TEST(Patterns, NameASiteOrNone) {
  const std::vector<std::pair<std::string, std::string>> anchors = {
      {"a.example/*/x", "a.example"},
      {"a.example/get?id=*", "a.example/get?id="},
      {"pay-*.a.example/x", "a.example"},
      {"192.0.2.1/a*", "192.0.2.1/a"},
      {"pay-*.example", ""},
      {"pay-*.co.uk", ""},
      {"a.*", ""},
      {"*.test/a*", ""},
      {"*/a", ""},
      {"/a+/", ""}};
  for (const auto& [entry, anchor] : anchors) {
    std::string scratch;
    const Rule rule = testing::Must(Parse(entry, IsSuffix, scratch)).rule;
    EXPECT_EQ(rule.is_siteless() ? "" : rule.Anchor(), anchor) << entry;
  }
}

}  // namespace
}  // namespace urlsieve::rule
