#include "urlsieve/compare.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/hash_tables.h"
#include "base/no_throw.h"
#include "base/status.h"
#include "compile/listing_list.h"
#include "urlsieve/screener.h"

namespace urlsieve {
namespace {

// One database's listings, read in order.
class Cursor {
 public:
  Cursor(const Database& database, const ListingList& list)
      : feeds_(database.info().feeds), list_(list) {}

  bool done() const { return next_ == list_.size(); }
  void Advance() { ++next_; }
  rule::ListingView listing() const { return list_[next_]; }
  const std::string& feed() const { return feeds_[listing().feed].name; }

  // One that is done comes last.
  std::strong_ordering operator<=>(const Cursor& other) const {
    if (done() || other.done()) return done() <=> other.done();
    const auto order = OrderOf(listing().rule, other.listing().rule);
    if (order != 0) return order;
    return std::tuple(listing().kind, std::string_view(feed())) <=>
           std::tuple(other.listing().kind, std::string_view(other.feed()));
  }

 private:
  const std::vector<FeedInfo>& feeds_;
  const ListingList& list_;
  size_t next_ = 0;
};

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
    URLSIEVE_ASSIGN(const ListingList old_list, ListingList::Load(before));
    URLSIEVE_ASSIGN(const ListingList new_list, ListingList::Load(after));
    std::map<std::string, FeedChanges> changes;
    const auto note = [&changes](const Cursor& at, auto list) {
      at.listing().CopyTo((changes[at.feed()].*list).emplace_back(), at.feed());
    };
    const auto terms = [](const rule::ListingView& listing) {
      return std::tuple(listing.important, listing.hold, listing.details);
    };
    for (Cursor was(before, old_list), is(after, new_list);
         !was.done() || !is.done();) {
      const std::strong_ordering order = was <=> is;
      if (order < 0) note(was, &FeedChanges::removed);
      if (order > 0) note(is, &FeedChanges::added);
      if (order == 0 && terms(was.listing()) != terms(is.listing())) {
        note(is, &FeedChanges::changed);
      }
      if (order <= 0) was.Advance();
      if (order >= 0) is.Advance();
    }
    std::vector<FeedChanges> changed;
    for (auto& [name, feed] : changes) {
      feed.feed = name;
      changed.push_back(std::move(feed));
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
