#include "screen/matcher.h"

#include <algorithm>
#include <ctime>

#include "absl/container/fixed_array.h"
#include "base/status.h"
#include "url/address.h"
#include "url/unwrap.h"

namespace urlsieve::screen {
namespace {

// Bounds the work on a URL whose every wrapper has several readings.
constexpr size_t kMaxWrappedLinks = 256;
// A longer one counts as several.
constexpr size_t kBytesPerWrappedLink = 128 << 10;

constexpr size_t kLongestOrdinaryUrl = 16 << 10;

using db::Side;

// Leaves the first `kept` listings, those of the links that wrap this one, and
// writes over the rest so as to use their buffers again.
void SetListings(std::span<const Match> matches, size_t kept,
                 std::vector<Listing>& listings) {
  size_t size = kept;
  for (const Match& match : matches) {
    if (!match.is_threat()) continue;
    if (size == listings.size()) listings.emplace_back();
    match.CopyTo(listings[size]);
    // Only a short list is worth searching for a repeat.
    const auto end = listings.begin() + std::min<size_t>(size, 64);
    if (std::find(listings.begin(), end, listings[size]) == end) ++size;
  }
  listings.resize(size);
  if (std::ranges::is_partitioned(listings, &Listing::stands)) return;
  const std::vector<Listing> all = std::exchange(listings, {});
  for (const bool stands : {true, false}) {
    for (const Listing& listing : all) {
      if (listing.stands() == stands) listings.push_back(listing);
    }
  }
}

}  // namespace

void Matcher::Run(const Snapshot& snapshot, std::span<const Request> requests,
                  bool may_wait) {
  rules_ = &snapshot.rules;
  watched_ = snapshot.fast_path ? &snapshot.fast_path->watched : nullptr;
  requests_ = requests;
  may_wait_ = may_wait;
  size_t layers = 0;
  rules_->ForEachSegment(
      [&](const db::Reader& reader, const db::Segment& segment) {
        if (layers == layers_.size()) layers_.emplace_back();
        layers_[layers].reader = &reader;
        layers_[layers++].segment = &segment;
      });
  layers_.resize(layers);
  links_.clear();
  costs_.assign(requests.size(), {});
  matches_.clear();
  accesses_ = {};
  was_replaced_ = had_to_wait_ = false;
  pool_.Clear();

  for (uint32_t i = 0; i < requests.size(); ++i) {
    links_.emplace_back(requests[i].url, i);
  }
  for (uint32_t link = 0; link < links_.size(); ++link) Visit(link);
  for (Layer& layer : layers_) Confirm(layer, Side::kThreat);
  if (!matches_.empty()) {
    FindAllowRules();
    RankMatches();
  }
  for (uint32_t link = 0; link < links_.size(); ++link) Decide(link);
}

void Matcher::Select(uint32_t link) {
  if (std::exchange(selected_, link) != link) {
    url_.Parse(links_[link].text).IgnoreError();
  }
}

void Matcher::Visit(uint32_t link) {
  selected_ = link;
  links_[link].invalid = url_.Parse(links_[link].text);
  if (!links_[link].invalid.ok()) return;
  is_bloated_ |= links_[link].text.size() > kLongestOrdinaryUrl;
  links_[link].is_prose = url_.LooksLikeProse();
  if (!rules_->gaps.empty())
    ErrorOf(link, Side::kThreat) = rules_->gaps.begin()->second;
  const bool is_watched = watched_ == nullptr || watched_->MayHave(url_.host());
  for (Layer& layer : layers_) {
    MatchRanges(link, layer);
    Search(link, layer, Side::kThreat,
           is_watched || rules_->IsMain(*layer.segment));
  }
  if (rules_->bit_file != nullptr) {
    for (const std::string& key : BitFileKeys(url_)) {
      if (!rules_->bit_file->MayContain(key)) continue;
      ErrorOf(link, Side::kThreat) =
          absl::UnavailableError("a bit file holds no exact rules");
    }
  }
  url::Targets targets;
  if (is_watched && url::IsWrapperHost(url_.host(), rules_->wrappers)) {
    url::Unwrap(url_.host(), url_.paths().resolved, url_.StrippedTail(),
                targets, rules_->wrappers);
  }
  if (url_.is_ambiguous()) url_.AppendOtherReadings(targets);
  if (!targets.empty()) AddLinks(link, targets);
}

// Has `targets` screened too, as the links that `link` may lead to.
void Matcher::AddLinks(uint32_t link, url::Targets& targets) {
  const uint32_t request = links_[link].request;
  const int depth = links_[link].depth + 1;
  for (std::string& target : targets) {
    costs_[request].wrapped_links += 1 + target.size() / kBytesPerWrappedLink;
    if (depth > url::kMaxWrapDepth ||
        costs_[request].wrapped_links > kMaxWrappedLinks) {
      ErrorOf(link, Side::kThreat) = absl::ResourceExhaustedError(
          Concat("past the limit of ", kMaxWrappedLinks, " wrapped links, ",
                 url::kMaxWrapDepth, " deep"));
      return;
    }
    links_.push_back({pool_.Next() = std::move(target), request, depth});
  }
}

// Adds a match for each feed, and says whether the listing is in force.
bool Matcher::AddMatches(const Layer& layer, const Match& match,
                         const db::RuleAttributes& attributes) {
  const rule::ListingView& listing = match.listing;
  if (listing.details.expires != 0 &&
      listing.details.HasExpired(std::time(nullptr))) {
    return false;
  }
  const size_t before = matches_.size();
  for (const uint32_t feed : attributes.feeds) {
    rule::ListingView& added = matches_.emplace_back(match).listing;
    added.feed = feed;
    if (layer.reader->Adopt(*layer.segment, added)) {
      added.hold = listing.HoldOn(url_.host());
    } else {
      matches_.pop_back();
    }
  }
  const bool is_in_force = matches_.size() > before;
  links_[match.link].is_listed |= is_in_force && match.is_threat();
  return is_in_force;
}

// Finds the ranges of both sides.
void Matcher::MatchRanges(uint32_t link, const Layer& layer) {
  const db::RangeTable& ranges = layer.segment->ranges();
  if (ranges.empty()) return;
  const auto address = url::ParseHostAddress(url_.host());
  if (!address) return;
  ranges.ForEachContaining(*address, [&](const rule::ListingView& listing,
                                         const db::RuleAttributes& attributes) {
    AddMatches(layer, {listing, layer.reader, link, rule::Coverage::kEveryPath},
               attributes);
  });
}

// Matches the patterns that name no site, and lists the keys for Confirm().
void Matcher::Search(uint32_t link, Layer& layer, Side side,
                     bool may_have_keys) {
  const db::PatternTable& patterns = layer.segment->patterns(side);
  if (!patterns.set().empty()) {
    ErrorOf(link, side)
        .Update(patterns.set().Match(
            url_, costs_[links_[link].request].patterns, pattern_scratch_));
    for (const auto [pattern, coverage] : pattern_scratch_.hits) {
      const auto& [listing, attributes] = patterns.entries()[pattern];
      AddMatches(layer, {listing, layer.reader, link, coverage}, *attributes);
    }
  }
  if (const db::KeySet* const set = layer.segment->keys(side);
      set != nullptr && may_have_keys) {
    ListKeys(url_, set, pool_, layer.keys);
    layer.key_links.resize(layer.keys.size(), link);
  }
}

// Asks the filter about the layer's keys, and looks up those that pass.
void Matcher::Confirm(Layer& layer, Side side) {
  if (layer.keys.empty()) return;
  filter_keys_.clear();
  for (const Key& key : layer.keys) {
    if (!key.passes) filter_keys_.push_back(key.folded);
  }
  absl::FixedArray<bool, 1024> passed(filter_keys_.size());
  layer.segment->keys(side)->filter->MayContainBatch(filter_keys_, passed);

  lookups_.clear();
  lookup_keys_.clear();
  for (size_t i = 0, asked = 0; i < layer.keys.size(); ++i) {
    const Key& key = layer.keys[i];
    if (!(key.passes ? *key.passes : passed[asked++])) continue;
    // A rule in lower case matches any spelling, and any other only its own.
    lookups_.emplace_back(key.folded, key.folded);
    if (key.text.data() != key.folded.data() && key.text != key.folded) {
      lookups_.emplace_back(key.folded, key.text);
    }
    lookup_keys_.resize(lookups_.size(), i);
  }

  if (rules_->filter_only && rules_->IsMain(*layer.segment)) {
    static const auto* const kUnread = new absl::Status(
        absl::UnavailableError("the exact rules were not consulted"));
    for (db::Lookup& lookup : lookups_) lookup.status = *kUnread;
  } else if (!lookups_.empty()) {
    layer.segment->exact_rules().Find(lookups_, may_wait_, scratch_, accesses_);
  }
  for (size_t i = 0; i < lookups_.size(); ++i) {
    TakeAnswer(layer.key_links[lookup_keys_[i]], layer, side, lookups_[i]);
  }
  layer.keys.clear();
  layer.key_links.clear();
}

void Matcher::TakeAnswer(uint32_t link, const Layer& layer, Side side,
                         db::Lookup& lookup) {
  bool found = false;
  absl::Status error = rules_->filter_only
                           ? lookup.status
                           : About(layer.reader->name(), lookup.status);
  for (auto& [attributes, extra] : lookup.found) {
    if (!error.ok()) break;
    if (attributes->terms.side() != side) continue;
    db::Record record{lookup.text, attributes};
    if (!extra.empty()) record.extra = pool_.Next() = std::move(extra);
    const absl::StatusOr<bool> matches = TakeRecord(link, layer, record);
    found |= matches.value_or(false);
    error = matches.status();
  }
  if (rules_->IsMain(*layer.segment)) {
    Cost& cost = costs_[links_[link].request];
    cost.looked = true;
    cost.found |= found;
    cost.failed |= !error.ok();
  }
  if (error.ok()) return;
  was_replaced_ |= absl::IsAborted(error);
  had_to_wait_ |= absl::IsCancelled(error);
  ErrorOf(link, side).Update(std::move(error));
}

// A key only leads to a record. This says whether its rule covers the link.
absl::StatusOr<bool> Matcher::TakeRecord(uint32_t link, const Layer& layer,
                                         const db::Record& record) {
  Match match{.listing = {}, .database = layer.reader, .link = link};
  if (!db::ReadListing(record, pool_.Next(), match.listing)) {
    return About(layer.reader->name(), db::Damaged("exact rules"));
  }
  if (match.listing.rule.is_pattern()) {
    URLSIEVE_TRY(
        costs_[links_[link].request].patterns.Spend(links_[link].text.size()));
  }
  Select(link);
  match.coverage = rule::Covers(match.listing.rule, url_);
  return match.coverage != rule::Coverage::kNone &&
         AddMatches(layer, match, *record.attributes);
}

void Matcher::FindAllowRules() {
  for (Layer& layer : layers_) {
    if (layer.segment->info().allow_rules == 0) continue;
    for (uint32_t link = 0; link < links_.size(); ++link) {
      if (!links_[link].is_listed) continue;
      Select(link);
      Search(link, layer, Side::kAllow);
    }
    Confirm(layer, Side::kAllow);
  }
}

void Matcher::RankMatches() {
  const auto by_link = [](const Match& a, const Match& b) {
    return a.link < b.link;
  };
  if (!std::is_sorted(matches_.begin(), matches_.end(), by_link)) {
    std::sort(matches_.begin(), matches_.end(), by_link);
  }
  for (auto first = matches_.begin(), end = first; first != matches_.end();
       first = end) {
    const uint32_t link = first->link;
    while (end != matches_.end() && end->link == link) ++end;
    links_[link].matches = Rank({first, end});
  }
}

void Matcher::Decide(uint32_t index) {
  const Link& link = links_[index];
  Ruling ruling = RulingOn(link.matches);
  // A block that stands is certain, whatever other threats were missed.
  absl::Status cause;
  if (ruling.verdict != Verdict::kBlocked)
    cause = ErrorOf(index, Side::kThreat);
  if (ruling.verdict == Verdict::kBlocked ||
      ruling.verdict == Verdict::kFlagged) {
    cause.Update(ErrorOf(index, Side::kAllow));
  }
  if (!cause.ok()) {
    ruling = {Verdict::kMaybe};
  } else if (link.depth == 0 && !link.is_listed &&
             (link.is_prose || !link.invalid.ok())) {
    ruling = {Verdict::kInvalid};
    cause = link.is_prose ? absl::InvalidArgumentError("a table row or prose")
                          : link.invalid;
  }

  Result& result = *requests_[link.request].result;
  SetListings(link.matches, link.depth == 0 ? 0 : result.listings.size(),
              result.listings);
  if (link.depth > 0 && Gravity(ruling.verdict) <= Gravity(result.verdict))
    return;
  result.verdict = ruling.verdict;
  result.cause = std::move(cause);
  result.rule.clear();
  result.feeds.clear();
  result.reason = {};
  if (ruling.match == nullptr) return;
  if (link.depth == 0 && link.matches.size() == 1) {
    result.rule =
        result.listings[0].rule;  // As nearly always. It is printed already.
  } else {
    ruling.match->listing.rule.AppendTo(result.rule);
  }
  result.reason = rule::ReasonFor(ruling.match->listing.hold);
  ListFeeds(*ruling.match, link.matches, result.feeds);
}

void Matcher::Count(ThreadCounters& counters) const {
  for (size_t i = 0; i < requests_.size(); ++i) {
    const Verdict verdict = requests_[i].result->verdict;
    const Cost& cost = costs_[i];
    counters.Of(verdict) += 1;
    if (cost.looked) {
      counters.false_positives += cost.found || cost.failed ? 0 : 1;
    } else if (verdict != Verdict::kInvalid && verdict != Verdict::kMaybe) {
      counters.accesses_avoided += 1;
    }
  }
  counters.disk_accesses += accesses_.disk;
  counters.server_accesses += accesses_.server;
  counters.cache_hits += accesses_.cache;
}

}  // namespace urlsieve::screen
