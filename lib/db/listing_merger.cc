#include "db/listing_merger.h"

#include <algorithm>
#include <tuple>

#include "db/feed_facts.h"

namespace urlsieve::db {
namespace {

// Calls `visit` with each run of `items` that have the same `key`.
template <typename T, typename Key, typename Visit>
void ForEachRun(std::span<T> items, const Key& key, const Visit& visit) {
  for (size_t start = 0, end = 0; start < items.size(); start = end) {
    while (end < items.size() && key(items[end]) == key(items[start])) ++end;
    visit(items.subspan(start, end - start));
  }
}

// The greater is kept.
auto Worth(const rule::DetailsView& details) {
  return std::tuple(details.expires == 0, details.expires,
                    !details.threat.empty(), !details.reference.empty(),
                    details);
}

}  // namespace

std::span<const NewRecord> ListingMerger::Merge(
    std::span<const PackedListing* const> listings) {
  records_.clear();
  const PackedListing& first = *listings[0];
  if (listings.size() == 1) {  // As nearly all are.
    const Terms terms = attributes_.terms = *Terms::Unpack(first.terms);
    attributes_.feeds.assign(1, first.feed);
    CountRules(terms, attributes_.feeds, 1, info_);
    info_.feeds[first.feed].held_back += terms.hold != rule::Hold::kNone;
    AddRecord(first, first.extra());
    return records_;
  }
  items_.clear();
  for (const PackedListing* listing : listings) {
    items_.push_back({*Terms::Unpack(listing->terms & ~1), listing->feed,
                      *Extra::Parse(listing->extra())});
  }
  const auto rule_of = [](const Item& item) {
    return std::tuple(item.extra.before_anchor, item.extra.after_anchor,
                      item.terms.scope, item.terms.form, item.terms.kind);
  };
  std::ranges::sort(items_, {}, [&](const Item& item) {
    return std::tuple(rule_of(item), item.terms.Pack(), item.feed);
  });
  ForEachRun(std::span(items_), rule_of,
             [&](std::span<Item> items) { MergeRule(first, items); });
  return records_;
}

// Feeds that tell no details of the rule share a record.
void ListingMerger::MergeRule(const PackedListing& first,
                              std::span<Item> items) {
  const auto add = [&](const Terms& terms, const Extra& extra) {
    attributes_.terms = terms;
    std::string bytes = extra.Serialize();
    AddRecord(first, bytes.empty() ? std::string_view()
                                   : extras_.emplace_back(std::move(bytes)));
  };
  const auto terms_of = [](const Item& item) { return item.terms; };
  const auto feed_of = [](const Item& item) { return item.feed; };
  ForEachRun(items, terms_of, [&](std::span<Item> alike) {
    feeds_.clear();
    ForEachRun(alike, feed_of, [&](std::span<Item> repeats) {
      Item kept = std::ranges::max(
          repeats, {}, [](const Item& i) { return Worth(i.extra.details); });
      int64_t& first_seen = kept.extra.details.first_seen;
      for (const Item& item : repeats) {
        const int64_t seen = item.extra.details.first_seen;
        if (seen != 0 && (first_seen == 0 || seen < first_seen))
          first_seen = seen;
      }
      info_.feeds[kept.feed].held_back += kept.terms.hold != rule::Hold::kNone;
      if (kept.extra.details.empty()) return feeds_.push_back(kept.feed);
      attributes_.feeds.assign(1, kept.feed);
      add(kept.terms, kept.extra);
    });
    if (feeds_.empty()) return;
    attributes_.feeds = feeds_;
    const Extra& extra = alike[0].extra;
    add(alike[0].terms, {extra.before_anchor, extra.after_anchor, {}});
  });

  feeds_.clear();
  for (const Item& item : items) feeds_.push_back(item.feed);
  std::ranges::sort(feeds_);
  feeds_.erase(std::ranges::unique(feeds_).begin(), feeds_.end());
  CountRules(items[0].terms, feeds_, 1, info_);
}

void ListingMerger::AddRecord(const PackedListing& first,
                              std::string_view extra) {
  attributes_.terms.has_extra = !extra.empty();
  // They are most often those of the record before.
  std::vector<RuleAttributes>& known = catalog_.attributes;
  if (known.empty() || known[last_number_] != attributes_) {
    const auto [entry, is_new] =
        numbers_.try_emplace(attributes_, known.size());
    if (is_new) known.push_back(attributes_);
    last_number_ = entry->second;
  }
  records_.push_back({first.text(), first.hash, last_number_, extra});
}

}  // namespace urlsieve::db
