#include "db/patch.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "db/feed_facts.h"
#include "db/writer.h"

namespace urlsieve::db {
namespace {

// In order, so that the same change gives the same bytes.
void AppendListings(const EncodedListings& listings, std::string& out) {
  std::vector<std::string_view> sorted(listings.begin(), listings.end());
  std::ranges::sort(sorted);
  AppendVarint(sorted.size(), out);
  for (const std::string_view listing : sorted) AppendSized(listing, out);
}

// A change that undoes an earlier one leaves no trace.
void ReadListings(ByteReader& in, EncodedListings& changes,
                  EncodedListings& opposites) {
  for (std::string& listing : in.Strings()) {
    if (opposites.erase(listing) == 0) changes.insert(std::move(listing));
  }
}

// Leaves the feed's key in `listing.feed`.
bool Decode(std::string_view bytes, std::string& buffer,
            rule::ListingView& listing) {
  ByteReader in(bytes);
  const uint32_t key = in.Varint();
  const std::optional<Terms> terms = Terms::Unpack(in.Fixed<uint16_t>());
  const std::string_view text = in.Sized();
  if (!terms || text.empty() || text.size() > kMaxRuleBytes) return false;
  const RuleAttributes attributes{*terms, {}};
  listing = {};
  const bool is_sound =
      ReadListing({text, &attributes, in.rest()}, buffer, listing);
  listing.feed = key;
  return is_sound;
}

}  // namespace

Patch::Patch(const DatabaseInfo& base) : info_(base) { NumberFeeds(); }

void Patch::NumberFeeds() {
  const std::vector<uint32_t> keys = KeysOf(info_);
  for (size_t i = 0; i < keys.size(); ++i)
    keys_.emplace(info_.feeds[i].name, keys[i]);
  numbers_.assign(std::max(numbers_.size(), keys_.size() + keys.size()), kGone);
  for (size_t i = 0; i < keys.size(); ++i) numbers_[keys[i]] = i;
}

std::vector<uint32_t> Patch::KeysOf(const DatabaseInfo& next) const {
  std::vector<uint32_t> keys;
  keys.reserve(next.feeds.size());
  for (uint32_t unused = keys_.size(); const FeedInfo& feed : next.feeds) {
    const auto known = keys_.find(feed.name);
    keys.push_back(known != keys_.end() ? known->second : unused++);
  }
  return keys;
}

void Patch::Encode(const rule::ListingView& listing, uint32_t feed_key,
                   std::string& bytes) {
  const rule::Rule& rule = listing.rule;
  const Terms terms{rule.scope, rule.form, listing.kind, listing.important,
                    listing.hold};
  std::string buffer;
  bytes.clear();
  AppendVarint(feed_key, bytes);
  AppendFixed(terms.Pack(), bytes);
  AppendSized(TextToStore(rule, buffer), bytes);
  if (rule.is_pattern() || !listing.details.empty())
    bytes += ExtraToStore(listing).Serialize();
}

std::string Patch::Delta(const DatabaseInfo& next, const EncodedListings& added,
                         const EncodedListings& removed) const {
  std::string out;
  AppendFixed(next.id, out);
  AppendTotals(next, out);
  AppendVarint(next.feeds.size(), out);
  for (size_t i = 0; i < next.feeds.size(); ++i) {
    const bool is_same =
        i < info_.feeds.size() && info_.feeds[i] == next.feeds[i];
    AppendFixed<uint8_t>(is_same ? 0 : 1, out);
    if (!is_same) AppendFeed(next.feeds[i], out);
  }
  AppendListings(added, out);
  AppendListings(removed, out);
  return out;
}

void Patch::ReadInfo(ByteReader& in) {
  info_.id = in.Fixed<uint64_t>();
  ReadTotals(in, info_);
  info_.feeds.resize(in.Count());
  for (FeedInfo& feed : info_.feeds) {
    if (in.Fixed<uint8_t>() != 0) feed = ReadFeed(in, info_.feeds.size());
  }
  NumberFeeds();
}

absl::Status Patch::Apply(std::string_view deltas) {
  ByteReader in(deltas);
  while (!in.rest().empty()) {
    ReadInfo(in);
    ReadListings(in, added_, removed_);
    ReadListings(in, removed_, added_);
  }
  return in.ok() ? absl::OkStatus() : Damaged("deltas");
}

std::optional<uint32_t> Patch::FeedOf(const rule::ListingView& listing) const {
  if (numbers_[listing.feed] == kGone) return std::nullopt;
  if (!removed_.empty()) {
    std::string bytes;
    Encode(listing, listing.feed, bytes);
    if (removed_.contains(bytes)) return std::nullopt;
  }
  return numbers_[listing.feed];
}

absl::StatusOr<Segment::Shared> Patch::BuildAdditions() const {
  if (added_.empty()) return nullptr;
  Writer writer;
  writer.info().feeds = info_.feeds;
  std::string buffer;
  for (const std::string& bytes : added_) {
    rule::ListingView listing;
    if (!Decode(bytes, buffer, listing) || listing.feed >= numbers_.size() ||
        numbers_[listing.feed] == kGone) {
      return Damaged("deltas");
    }
    listing.feed = numbers_[listing.feed];
    URLSIEVE_TRY(writer.Add(listing));
  }
  return FinishInMemory(std::move(writer), SmallFilter(added_.size()));
}

}  // namespace urlsieve::db
