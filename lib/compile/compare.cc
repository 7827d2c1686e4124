#include "urlsieve/compare.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "base/status.h"
#include "compile/rule_list.h"
#include "urlsieve/screener.h"

namespace urlsieve {
namespace {

using ChangesByName = std::map<std::string, FeedChanges>;

// One database's rules, read in order.
class Side {
 public:
  Side(const Database& database, const RuleList& list, ChangesByName& changes)
      : rest_(list.rules()) {
    for (const FeedInfo& feed : database.info().feeds) {
      changes[feed.name].feed = feed.name;
      feeds_.push_back(&changes[feed.name]);
    }
  }

  bool done() const { return rest_.empty(); }
  auto key() const { return std::pair(rest_[0].text, rest_[0].kind); }

  // The feeds that list the rule `wanted` here. Moves past it.
  const std::vector<FeedChanges*>& Take(
      const std::pair<std::string_view, RuleKind>& wanted) {
    listing_.clear();
    if (done() || key() != wanted) return listing_;
    for (const uint32_t feed : rest_[0].feeds) listing_.push_back(feeds_[feed]);
    std::ranges::sort(listing_);
    rest_ = rest_.subspan(1);
    return listing_;
  }

 private:
  std::span<const StoredRule> rest_;
  std::vector<FeedChanges*> feeds_;
  std::vector<FeedChanges*> listing_;
};

// Counts requests by URL.
class Tally {
 public:
  void Add(std::string_view url, const Result& blocked) {
    const auto [place, is_new] =
        places_.try_emplace(ToAbsl(url), change_.urls.size());
    if (is_new) {
      change_.urls.push_back({place->first, 0, blocked.rule, blocked.feeds});
    }
    ++change_.urls[place->second].requests;
    ++change_.requests;
  }

  Rehearsal::Change Finish() && {
    std::ranges::sort(change_.urls, [](const auto& a, const auto& b) {
      return std::tie(b.requests, a.text) < std::tie(a.requests, b.text);
    });
    return std::move(change_);
  }

 private:
  absl::flat_hash_map<std::string, size_t> places_;
  Rehearsal::Change change_;
};

}  // namespace

absl::StatusOr<std::vector<FeedChanges>> CompareRules(const Database& before,
                                                      const Database& after) {
  URLSIEVE_ASSIGN(const RuleList old_rules, RuleList::Load(before));
  URLSIEVE_ASSIGN(const RuleList new_rules, RuleList::Load(after));
  ChangesByName changes;
  Side old_side(before, old_rules, changes);
  Side new_side(after, new_rules, changes);
  while (!old_side.done() || !new_side.done()) {
    const auto key = old_side.done() ? new_side.key()
                     : new_side.done()
                         ? old_side.key()
                         : std::min(old_side.key(), new_side.key());
    const std::vector<FeedChanges*>& had = old_side.Take(key);
    const std::vector<FeedChanges*>& has = new_side.Take(key);
    for (FeedChanges* feed : had) {
      if (std::ranges::binary_search(has, feed)) continue;
      feed->removed.push_back({std::string(key.first), key.second});
    }
    for (FeedChanges* feed : has) {
      if (std::ranges::binary_search(had, feed)) continue;
      feed->added.push_back({std::string(key.first), key.second});
    }
  }
  std::vector<FeedChanges> changed;
  for (auto& [name, feed] : changes) {
    if (feed.added.empty() && feed.removed.empty()) continue;
    changed.push_back(std::move(feed));
  }
  return changed;
}

absl::StatusOr<Rehearsal> Rehearse(const Database& before,
                                   const Database& after, Input& traffic) {
  const Screener old_screener(before);
  const Screener new_screener(after);
  Rehearsal rehearsal;
  Tally newly_blocked;
  Tally freed;
  std::vector<Result> was;
  std::vector<Result> is;
  while (true) {
    URLSIEVE_ASSIGN(const auto urls, traffic.Next());
    if (urls.empty()) break;
    was.resize(urls.size());
    is.resize(urls.size());
    old_screener.CheckBatch(urls, was);
    new_screener.CheckBatch(urls, is);
    rehearsal.requests += urls.size();
    for (size_t i = 0; i < urls.size(); ++i) {
      if (was[i].verdict == Verdict::kMaybe) return was[i].cause;
      if (is[i].verdict == Verdict::kMaybe) return is[i].cause;
      rehearsal.invalid += is[i].verdict == Verdict::kInvalid ? 1 : 0;
      const bool was_blocked = was[i].verdict == Verdict::kBlocked;
      const bool is_blocked = is[i].verdict == Verdict::kBlocked;
      if (is_blocked && !was_blocked) newly_blocked.Add(urls[i], is[i]);
      if (was_blocked && !is_blocked) freed.Add(urls[i], was[i]);
    }
  }
  rehearsal.newly_blocked = std::move(newly_blocked).Finish();
  rehearsal.freed = std::move(freed).Finish();
  return rehearsal;
}

}  // namespace urlsieve
