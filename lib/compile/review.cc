#include "compile/review.h"

#include <algorithm>
#include <ctime>
#include <map>
#include <string>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "compile/allow_index.h"

namespace urlsieve {
namespace {

constexpr uint64_t kRulesWorthGuarding = 100;

// A name gains or loses its folder as another file of that name comes or goes.
const FeedInfo* FindSuccessor(const FeedInfo& feed, const DatabaseInfo& before,
                              const DatabaseInfo& after) {
  const auto same = std::ranges::find(after.feeds, feed.name, &FeedInfo::name);
  if (same != after.feeds.end()) return &*same;
  const FeedInfo* best = nullptr;
  for (const FeedInfo& other : after.feeds) {
    if ((feed.name.ends_with("/" + other.name) ||
         other.name.ends_with("/" + feed.name)) &&
        std::ranges::count(before.feeds, other.name, &FeedInfo::name) == 0 &&
        (best == nullptr || other.rules > best->rules)) {
      best = &other;
    }
  }
  return best;
}

}  // namespace

absl::Status CheckReplacement(const DatabaseInfo& before,
                              const DatabaseInfo& after,
                              const CompilerOptions& options) {
  std::vector<std::string> problems;
  std::vector<std::string> dropped;
  std::map<const FeedInfo*, std::vector<std::string>> predecessors;
  for (const FeedInfo& feed : before.feeds) {
    const FeedInfo* now = FindSuccessor(feed, before, after);
    if (now == nullptr) {
      dropped.push_back(feed.name);
      continue;
    }
    predecessors[now].push_back(feed.name);
    if (!options.accept_shrunk && feed.rules >= kRulesWorthGuarding &&
        2 * now->rules < feed.rules) {
      problems.push_back(Concat(
          feed.name, ": has lost over half of its rules, from ", feed.rules,
          " to ", now->rules, " (--accept-shrunk accepts that)"));
    }
  }
  for (const auto& [now, names] : predecessors) {
    if (names.size() > 1) dropped.push_back(absl::StrJoin(names, " or "));
  }
  if (!options.accept_dropped && !dropped.empty() && !predecessors.empty()) {
    problems.push_back(Concat(absl::StrJoin(dropped, ", "),
                              ": dropped out while other feeds stayed "
                              "(--accept-dropped accepts that)"));
  }
  if (problems.empty()) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrJoin(problems, "; "));
}

absl::StatusOr<std::vector<UndoneRule>> FindUndone(const Database& database) {
  URLSIEVE_ASSIGN(const AllowIndex allows, AllowIndex::Load(database));
  const int64_t now = std::time(nullptr);
  std::map<std::string, UndoneRule> by_rule;
  URLSIEVE_TRY(db::Access::ReaderOf(database)->ForEachListing(
      [&](const rule::ListingView& block) {
        // Of a pattern that names no site, it cannot be told what it overlaps.
        if (block.kind != RuleKind::kBlock || block.rule.is_siteless() ||
            block.IsWhollyHeld() || block.details.HasExpired(now)) {
          return;
        }
        std::string by;
        allows.ForEachOverriding(block, block.rule,
                                 [&](const rule::ListingView& allow) {
                                   if (!allow.rule.is_siteless())
                                     by = allow.rule.ToString();
                                   return by.empty();
                                 });
        if (by.empty()) return;
        const std::string text = block.rule.ToString();
        by_rule.try_emplace(text, UndoneRule{text, {}, by})
            .first->second.feeds.push_back(
                database.info().feeds[block.feed].name);
      }));
  std::vector<UndoneRule> undone;
  undone.reserve(by_rule.size());
  for (auto& [text, rule] : by_rule) undone.push_back(std::move(rule));
  return undone;
}

}  // namespace urlsieve
