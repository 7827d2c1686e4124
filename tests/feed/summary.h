#ifndef URLSIEVE_TESTS_FEED_SUMMARY_H_
#define URLSIEVE_TESTS_FEED_SUMMARY_H_

#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_join.h"
#include "support/status.h"
#include "urlsieve/compiler.h"

namespace urlsieve::testing {

// All rules in order, with "@@" before each that allows.
inline std::string RulesOf(const Database& database) {
  std::set<std::string> rules;
  EXPECT_OK(database.ForEachListing([&rules](const Listing& listing) {
    const bool is_threat =
        listing.action == RuleKind::kBlock || listing.action == RuleKind::kLog;
    rules.insert((is_threat ? "" : "@@") + listing.rule);
  }));
  return absl::StrJoin(rules, " ");
}

// What the compiler's one feed comes to: "FORMAT: RULES", or the error.
inline std::string Summary(Compiler& compiler, const absl::Status& added) {
  if (!added.ok()) return ErrorOf(added);
  const Compiled compiled = Must(std::move(compiler).Build());
  const FeedReport& report = compiled.report.feeds[0];
  uint64_t skipped = 0;
  for (const Remark& remark : report.skipped) skipped += remark.count;
  EXPECT_EQ(report.records, report.read + skipped);
  return report.format + ": " + RulesOf(compiled.database);
}

// An error starts with "memory: ".
inline std::string Summary(std::string_view text,
                           const FeedOptions& options = {}) {
  Compiler compiler({.filter = {.bits = 1024}});
  return Summary(compiler, compiler.AddText(text, options));
}

inline std::string SummaryOfFile(const std::string& path) {
  Compiler compiler({.filter = {.bits = 1024}});
  return Summary(compiler, compiler.AddFile(path));
}

}  // namespace urlsieve::testing

#endif  // URLSIEVE_TESTS_FEED_SUMMARY_H_
