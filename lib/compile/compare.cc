#include "urlsieve/compare.h"

#include <algorithm>
#include <tuple>

#include "base/hash_tables.h"
#include "base/no_throw.h"
#include "base/status.h"
#include "compile/rule_changes.h"
#include "urlsieve/screener.h"

namespace urlsieve {
namespace {

// Counts requests by URL.
class RequestCounter {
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
  HashMap<std::string, size_t> places_;
  Rehearsal::Change change_;
};

// Replays the batches that `next` gives, up to an empty one.
template <typename Next>
absl::StatusOr<Rehearsal> Replay(const Database& before, const Database& after,
                                 Next next) {
  const Screener old_screener(before);
  const Screener new_screener(after);
  Rehearsal rehearsal;
  RequestCounter newly_blocked;
  RequestCounter freed;
  std::vector<Result> was;
  std::vector<Result> is;
  while (true) {
    URLSIEVE_ASSIGN(const auto urls, next());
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

}  // namespace

absl::StatusOr<std::vector<FeedChanges>> CompareRules(const Database& before,
                                                      const Database& after) {
  return NoThrow([&]() -> absl::StatusOr<std::vector<FeedChanges>> {
    URLSIEVE_ASSIGN(const RuleChanges changes,
                    RuleChanges::Between(before, after));
    std::vector<FeedChanges> changed;
    for (const auto& [name, feed] : changes.feeds) {
      const auto copy = [&](const ListingList& list,
                            std::span<const uint32_t> places) {
        std::vector<Listing> listings(places.size());
        for (size_t i = 0; i < places.size(); ++i)
          list[places[i]].CopyTo(listings[i], name);
        return listings;
      };
      changed.push_back({name, copy(changes.after, feed.added),
                         copy(changes.before, feed.removed),
                         copy(changes.after, feed.changed)});
    }
    return changed;
  });
}

absl::StatusOr<Rehearsal> Rehearse(const Database& before,
                                   const Database& after, Input& traffic) {
  return NoThrow(
      [&] { return Replay(before, after, [&] { return traffic.Next(); }); });
}

absl::StatusOr<Rehearsal> Rehearse(const Database& before,
                                   const Database& after,
                                   std::span<const std::string_view> traffic) {
  const auto next = [&traffic]() -> absl::StatusOr<decltype(traffic)> {
    const auto batch = traffic.first(std::min<size_t>(traffic.size(), 1024));
    traffic = traffic.subspan(batch.size());
    return batch;
  };
  return NoThrow([&] { return Replay(before, after, next); });
}

}  // namespace urlsieve
