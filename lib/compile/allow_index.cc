#include "compile/allow_index.h"

#include <algorithm>
#include <ctime>

#include "base/status.h"
#include "base/words.h"
#include "rule/covers.h"
#include "url/percent.h"

namespace urlsieve {
namespace {

std::string TailOf(std::string_view anchor) {
  std::string tail(anchor.substr(rule::HostOf(anchor).size()));
  url::FoldCase(tail);
  return tail;
}

// Offers the values from `first` on while `fits` their key.
template <typename Map, typename Fits, typename Candidate>
bool OfferWhile(const Map& map, typename Map::const_iterator first,
                const Fits& fits, Candidate candidate) {
  for (; first != map.end() && fits(first->first); ++first) {
    if (!candidate(first->second)) return false;
  }
  return true;
}

}  // namespace

absl::StatusOr<AllowIndex> AllowIndex::Load(const Database& database) {
  if (database.info().allow_rules == 0)
    return AllowIndex(db::Access::ReaderOf(database), {});
  const int64_t now = std::time(nullptr);
  URLSIEVE_ASSIGN(
      ListingList allows,
      ListingList::Load(database, [now](const rule::ListingView& listing) {
        return !rule::IsThreat(listing.kind) &&
               !listing.details.HasExpired(now);
      }));
  return AllowIndex(db::Access::ReaderOf(database), std::move(allows));
}

AllowIndex::AllowIndex(db::Reader::Shared database, ListingList allows)
    : database_(std::move(database)), allows_(std::move(allows)) {
  for (uint32_t i = 0; i < allows_.size(); ++i) {
    const rule::ListingView allow = allows_[i];
    if (allow.rule.is_siteless()) {
      siteless_.push_back(i);
      continue;
    }
    if (const auto addresses = allow.rule.Addresses())
      addresses_.emplace(*addresses, i);
    if (allow.rule.is_range()) {
      range_lengths_.insert(allow.rule.range.length);
      continue;
    }
    const std::string tail = TailOf(allow.rule.Anchor());
    std::string_view host = rule::HostOf(allow.rule.Anchor());
    Bucket& own = on_host_[host];
    own.by_tail.emplace(tail, i);
    own.reaches_down |= allow.rule.is_pattern() ||
                        allow.kind == RuleKind::kProtect ||
                        allow.kind == RuleKind::kWideException;
    for (TakeUntil(host, '.'); !host.empty(); TakeUntil(host, '.')) {
      under_host_[host].by_tail.emplace(tail, i);
    }
  }
}

void AllowIndex::ForEachOverriding(const rule::ListingView& threat,
                                   const rule::Rule& region,
                                   Visit visit) const {
  if (allows_.size() == 0) return;
  const auto candidate = [&](uint32_t index) {
    const rule::ListingView allow = allows_[index];
    const bool same_feed = database_->SpeaksFor(allow.feed, threat.feed);
    return !rule::Overrides(allow, threat, same_feed) ||
           !rule::MayOverlap(allow.rule, region) || visit(allow);
  };
  if (region.is_siteless()) {
    for (uint32_t i = 0; i < allows_.size() && candidate(i);) ++i;
    return;
  }
  const std::optional<url::AddressRange> addresses = region.Addresses();
  if (addresses && !SearchAddresses(*addresses, candidate)) return;
  if (!region.is_range() && !SearchHosts(threat.rule, region, candidate))
    return;
  for (const uint32_t index : siteless_) {
    if (!candidate(index)) return;
  }
}

// Two rules overlap only if one's host ends the other's, and one's tail starts
// the other's.
bool AllowIndex::SearchHosts(const rule::Rule& threat, const rule::Rule& region,
                             Candidate candidate) const {
  const std::string tail = TailOf(region.Anchor());
  const auto search = [&](const Bucket& bucket) {
    const auto& map = bucket.by_tail;
    for (size_t size = 0; size <= tail.size(); ++size) {
      const std::string_view start = std::string_view(tail).substr(0, size);
      const auto first = map.lower_bound(start);
      if (first == map.end() || !first->first.starts_with(start)) break;
      const auto fits = [&](std::string_view key) {
        return size == tail.size() ? key.starts_with(start) : key == start;
      };
      if (!OfferWhile(map, first, fits, candidate)) return false;
    }
    return true;
  };
  const std::string_view own = rule::HostOf(region.Anchor());
  for (std::string_view host = own; !host.empty(); TakeUntil(host, '.')) {
    const auto bucket = on_host_.find(host);
    if (bucket == on_host_.end()) continue;
    const bool is_above = host.size() < rule::HostOf(threat.Anchor()).size();
    if ((!is_above || bucket->second.reaches_down) && !search(bucket->second))
      return false;
  }
  const auto under = under_host_.find(own);
  return under == under_host_.end() ||
         (region.scope == rule::Scope::kHostOnly && !region.is_pattern()) ||
         search(under->second);
}

// Offers the ranges around `region`, and all that lies inside if it is one.
bool AllowIndex::SearchAddresses(const url::AddressRange& region,
                                 Candidate candidate) const {
  for (const int length : range_lengths_) {
    if (length >= region.length) break;
    const url::AddressRange wider = region.Widened(length);
    const auto fits = [&](const url::AddressRange& key) {
      return key == wider;
    };
    if (!OfferWhile(addresses_, addresses_.lower_bound(wider), fits, candidate))
      return false;
  }
  const auto fits = [&](const url::AddressRange& key) {
    return region.Contains(key);
  };
  return region.IsSingle() ||
         OfferWhile(addresses_, addresses_.lower_bound(region), fits,
                    candidate);
}

}  // namespace urlsieve
