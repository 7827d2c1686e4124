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

// What a feed compiles to: "FORMAT: RULES", or "memory: ERROR".
inline std::string Summary(std::string_view text,
                           const FeedOptions& options = {}) {
  Compiler compiler({.filter = {.bits = 1024}});
  const absl::Status status = compiler.AddText(text, options);
  if (!status.ok()) return ErrorOf(status);
  const Compiled compiled = Must(std::move(compiler).Build());
  return compiled.report.feeds[0].format + ": " + RulesOf(compiled.database);
}

}  // namespace urlsieve::testing

#endif  // URLSIEVE_TESTS_FEED_SUMMARY_H_
