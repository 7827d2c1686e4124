#include "compile/listing_list.h"

#include <algorithm>
#include <tuple>

#include "base/status.h"
#include "db/reader.h"

namespace urlsieve {
namespace {

// The widest marks come first, and ranges last.
uint64_t RankOf(rule::Scope scope) {
  constexpr uint64_t kRanks[] = {2, 0, 1, 3};
  return kRanks[static_cast<size_t>(scope)];
}

}  // namespace

std::strong_ordering OrderOf(const rule::Rule& a, const rule::Rule& b) {
  if (a.is_range() && b.is_range() && a.range != b.range) {
    return a.range < b.range ? std::strong_ordering::less
                             : std::strong_ordering::greater;
  }
  return std::tuple(RankOf(a.scope), a.text, a.form) <=>
         std::tuple(RankOf(b.scope), b.text, b.form);
}

absl::StatusOr<ListingList> ListingList::Load(const Database& database,
                                              const Wanted& wanted) {
  ListingList list;
  URLSIEVE_TRY(db::Access::ReaderOf(database)->ForEachListing(
      [&](const rule::ListingView& listing) {
        if (!wanted || wanted(listing)) list.Add(listing);
      }));
  const std::vector<FeedInfo>& feeds = database.info().feeds;
  std::ranges::sort(list.entries_, [&](const Entry& a, const Entry& b) {
    if (a.order != b.order) return a.order < b.order;
    const auto order = OrderOf(list.ViewOf(a).rule, list.ViewOf(b).rule);
    if (order != 0) return order < 0;
    return std::tie(a.terms.kind, feeds[a.feed].name, a.terms.important,
                    a.terms.hold) < std::tie(b.terms.kind, feeds[b.feed].name,
                                             b.terms.important, b.terms.hold);
  });
  return list;
}

void ListingList::Add(const rule::ListingView& listing) {
  const rule::Rule& rule = listing.rule;
  uint64_t order = RankOf(rule.scope);
  for (size_t i = 0; i < 7; ++i) {
    order = order << 8 |
            static_cast<uint8_t>(i < rule.text.size() ? rule.text[i] : 0);
  }
  const bool is_rare = rule.is_range() || !listing.details.empty();
  if (is_rare) {
    rule::DetailsView details = listing.details;
    details.threat = Keep(details.threat);
    details.reference = Keep(details.reference);
    rare_.push_back({rule.range, details});
  }
  entries_.push_back(
      {order,
       Keep(rule.text).data(),
       static_cast<uint32_t>(rule.text.size()),
       listing.feed,
       is_rare ? static_cast<uint32_t>(rare_.size()) : 0,
       {rule.scope, rule.form, listing.kind, listing.important, listing.hold}});
}

std::string_view ListingList::Keep(std::string_view text) {
  if (text.empty()) return {};
  char* const copy = static_cast<char*>(texts_->allocate(text.size(), 1));
  return {copy, text.copy(copy, text.size())};
}

rule::ListingView ListingList::ViewOf(const Entry& entry) const {
  const db::Terms& terms = entry.terms;
  rule::ListingView listing{{{entry.text, entry.size}, terms.scope, terms.form},
                            terms.kind,
                            terms.important,
                            terms.hold,
                            entry.feed};
  if (entry.rare != 0) {
    listing.rule.range = rare_[entry.rare - 1].range;
    listing.details = rare_[entry.rare - 1].details;
  }
  return listing;
}

}  // namespace urlsieve
