#include "compile/review.h"

#include <algorithm>
#include <map>
#include <string>
#include <tuple>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "base/words.h"
#include "url/address.h"
#include "urlsieve/screener.h"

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

// A URL that a rule matches.
std::string UrlUnder(std::string_view rule) {
  if (const auto range = url::ParseRange(rule)) {
    url::AddressRange first = *range;
    first.length = first.is_v6 ? 128 : 32;
    return "http://" + url::ToString(first);
  }
  if (!ConsumePrefix(rule, "=")) ConsumePrefix(rule, "*.");
  return Concat("http://", rule);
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
  const Screener screener(database);
  std::vector<UndoneRule> undone;
  URLSIEVE_TRY(database.ForEachRule([&](const StoredRule& allow) {
    if (allow.kind == RuleKind::kBlock) return;
    const std::string url = UrlUnder(allow.text);
    if (screener.Check(url).verdict == Verdict::kClean) return;
    Explanation explanation = screener.Explain(url);
    if (explanation.layers.empty()) return;
    for (Explanation::Match& match : explanation.layers[0].matches) {
      if (!match.overridden) continue;
      undone.push_back({std::move(match.rule), std::move(match.feeds),
                        std::string(allow.text)});
    }
  }));
  // Of the allow rules inside one block rule, the shortest is the widest.
  std::ranges::sort(undone, {}, [](const UndoneRule& u) {
    return std::tuple(std::string_view(u.rule), u.allow_rule.size(),
                      std::string_view(u.allow_rule));
  });
  const auto repeats = std::ranges::unique(undone, {}, &UndoneRule::rule);
  undone.erase(repeats.begin(), repeats.end());
  return undone;
}

}  // namespace urlsieve
