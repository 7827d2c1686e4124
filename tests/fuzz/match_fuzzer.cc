// The screener agrees with the plain matcher. Each line is a URL to check, and
// also a block rule if it starts with '+' or an allow rule if with '-'.
#include "require.h"
#include "rule/parse.h"
#include "support/files.h"
#include "support/plain_matcher.h"
#include "urlsieve/compiler.h"
#include "urlsieve/screener.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace urlsieve;  // NOLINT(google-build-using-namespace)
  std::vector<std::string> lines = urlsieve::testing::SplitLines({data, size});
  Compiler compiler({.filter = {.bits = size % 2 * 256}});
  urlsieve::testing::PlainMatcher model;
  for (std::string& line : lines) {
    const bool allow = line.starts_with('-');
    if (!allow && !line.starts_with('+')) continue;
    line.erase(0, 1);
    // Both get the printed rule: reading entries is url_fuzzer's subject.
    std::string scratch;
    const auto entry = rule::Parse(line, rule::IsOneLabel, scratch);
    if (!entry.ok()) continue;
    const std::string rule = entry->rule.ToString();
    // The model reads the C library's regular expressions, and has this text
    // stand for a wildcard.
    if (entry->rule.form == rule::Form::kRegex || rule.contains('~')) continue;
    if (!compiler.AddRule(rule, {.allow = allow}).ok()) continue;
    model.Add(rule, {allow ? RuleKind::kAllow : RuleKind::kBlock});
  }

  const Screener screener(std::move(compiler).Build()->database);
  std::vector<Result> results(lines.size());
  screener.CheckBatch(std::vector<std::string_view>(lines.begin(), lines.end()),
                      results);
  for (size_t i = 0; i < lines.size(); ++i) {
    const Verdict verdict = results[i].verdict;
    urlsieve::testing::Require(verdict == screener.Check(lines[i]).verdict);
    urlsieve::testing::Require(verdict ==
                               screener.Explain(lines[i]).result.verdict);
    // The model has no limit on wrapped links.
    if (results[i].cause.code() == absl::StatusCode::kResourceExhausted) {
      continue;
    }
    urlsieve::testing::Require(verdict == model.Check(lines[i]).verdict);
  }
  return 0;
}
