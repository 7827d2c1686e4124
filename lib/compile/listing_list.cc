#include "compile/listing_list.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <ranges>
#include <tuple>

#include "base/launch.h"
#include "base/status.h"
#include "db/reader.h"

namespace urlsieve {
namespace {

// The widest marks come first, and ranges last.
uint64_t RankOf(rule::Scope scope) {
  constexpr uint64_t kRanks[] = {2, 0, 1, 3};
  return kRanks[static_cast<size_t>(scope)];
}

// Eight bytes of a text from `offset` on, as a number that compares as they do.
uint64_t BytesAt(std::string_view text, size_t offset) {
  if (offset + 8 <= text.size())
    return std::byteswap(LoadFixed<uint64_t>(&text[offset]));
  uint64_t bytes = 0;
  for (size_t i = offset; i < text.size(); ++i) {
    bytes |= uint64_t{static_cast<uint8_t>(text[i])} << (56 - 8 * (i - offset));
  }
  return bytes;
}

}  // namespace

const ListingList::Rare ListingList::kNothingRare = {};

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
  const std::vector<FeedInfo>& feeds = database.info().feeds;
  // Room that is never touched costs nothing, and growing would copy.
  uint64_t most = 0;
  for (const FeedInfo& feed : feeds) most += feed.rules;
  list.entries_.reserve(std::min(most, database.info().file_bytes));
  URLSIEVE_TRY(db::Access::ReaderOf(database)->ForEachListing(
      [&](const rule::ListingView& listing) {
        if (!wanted || wanted(listing)) list.Add(listing);
      }));
  list.Sort(feeds);
  return list;
}

void ListingList::Sort(const std::vector<FeedInfo>& feeds) {
  if (entries_.empty()) return;
  // Two threads each take those on one side of an order that is near the
  // middle.
  std::array<uint64_t, 63> sample{};
  for (size_t i = 0; i < sample.size(); ++i)
    sample[i] = entries_[i * size() / sample.size()].order;
  std::ranges::sort(sample);
  const Entries later =
      std::ranges::partition(entries_, [&](const Entry& entry) {
        return entry.order < sample[sample.size() / 2];
      });
  auto other =
      std::async(LaunchFor(later.size()), [&] { SortFrom(7, later, feeds); });
  SortFrom(7, Entries(entries_).first(size() - later.size()), feeds);
  other.get();
}

// The entries' orders end at `offset` in their texts, and all before is alike.
void ListingList::SortFrom(size_t offset, Entries entries,
                           const std::vector<FeedInfo>& feeds) const {
  constexpr size_t kDeepest = 128;
  const auto precedes = [&](const Entry& a, const Entry& b) {
    const auto order = OrderOf(ViewOf(a).rule, ViewOf(b).rule);
    if (order != 0) return order < 0;
    return std::tie(a.terms.kind, feeds[a.feed].name, a.terms.important,
                    a.terms.hold) < std::tie(b.terms.kind, feeds[b.feed].name,
                                             b.terms.important, b.terms.hold);
  };
  std::ranges::sort(entries, {}, &Entry::order);
  const auto is_tie = [](const Entry& a, const Entry& b) {
    return a.order == b.order;
  };
  while (!entries.empty()) {
    const Entries ties = (entries | std::views::chunk_by(is_tie)).front();
    entries = entries.subspan(ties.size());
    if (ties.size() == 1) continue;
    if (ties.size() == 2 || ties[0].size < offset || offset > kDeepest) {
      std::ranges::sort(ties, precedes);
      continue;
    }
    for (Entry& entry : ties)
      entry.order = BytesAt({entry.text, entry.size}, offset);
    SortFrom(offset + 8, ties, feeds);
  }
}

void ListingList::Add(const rule::ListingView& listing) {
  const rule::Rule& rule = listing.rule;
  const uint64_t start = !rule.is_range() ? BytesAt(rule.text, 0)
                         : rule.range.is_v6
                             ? UINT64_MAX
                             : absl::Uint128High64(rule.range.bits);
  const uint64_t order = RankOf(rule.scope) << 56 | start >> 8;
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
  auto& near = (*texts_)[static_cast<uint8_t>(text[0]) % texts_->size()];
  char* const copy = static_cast<char*>(near.allocate(text.size(), 1));
  return {copy, text.copy(copy, text.size())};
}

}  // namespace urlsieve
