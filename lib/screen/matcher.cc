#include "screen/matcher.h"

#include <algorithm>

#include "absl/container/fixed_array.h"
#include "base/status.h"
#include "url/address.h"
#include "url/unwrap.h"

namespace urlsieve::screen {
namespace {

// Bounds the work on a URL whose every wrapper has several readings.
constexpr size_t kMaxWrappedLinks = 256;
constexpr size_t kBytesPerWrappedLink =
    128 << 10;  // A longer one counts as several.

constexpr size_t kLongestOrdinaryUrl = 16 << 10;

}  // namespace

void Matcher::Run(const Rules& rules, std::span<const Request> requests) {
  rules_ = &rules;
  requests_ = requests;
  database_.Reset(rules.database.get());
  overrides_.Reset(rules.overrides.get());
  links_.clear();
  costs_.assign(requests.size(), {});
  matches_.clear();
  accesses_ = {};

  was_replaced_ = false;
  pool_.Clear();

  for (uint32_t i = 0; i < requests.size(); ++i) {
    links_.push_back({requests[i].url, i});
  }
  for (uint32_t link = 0; link < links_.size(); ++link) Visit(link);
  for (Layer* layer : {&database_, &overrides_}) {
    if (!layer->keys.empty()) {
      Confirm(*layer, layer->reader->block_keys(), false);
    }
  }
  if (!matches_.empty()) {
    for (Layer* layer : {&database_, &overrides_}) FindAllowRules(*layer);
    RankMatches();
  }
  for (uint32_t link = 0; link < links_.size(); ++link) Decide(link);
}

void Matcher::Visit(uint32_t link) {
  links_[link].invalid = url_.Parse(links_[link].text);
  if (!links_[link].invalid.ok()) return;
  is_bloated_ |= links_[link].text.size() > kLongestOrdinaryUrl;
  links_[link].is_prose = url_.LooksLikeProse();
  for (Layer* layer : {&database_, &overrides_}) {
    if (layer->reader == nullptr) continue;
    MatchRanges(link, *layer);
    AddKeys(link, layer->reader->block_keys(), *layer);
  }
  if (rules_->bit_file != nullptr) {
    for (const std::string& key : BitFileKeys(url_)) {
      if (!rules_->bit_file->MayContain(key)) continue;
      links_[link].block_error =
          absl::UnavailableError("a bit file holds no exact rules");
    }
  }
  if (url::IsWrapperHost(url_.host())) Unwrap(link);
}

void Matcher::Unwrap(uint32_t link) {
  std::vector<std::string> targets;
  url::Unwrap(url_.host(), url_.paths().resolved, url_.StrippedTail(), targets);
  const uint32_t request = links_[link].request;
  const int depth = links_[link].depth + 1;
  for (std::string& target : targets) {
    costs_[request].wrapped_links += 1 + target.size() / kBytesPerWrappedLink;
    if (depth > url::kMaxWrapDepth ||
        costs_[request].wrapped_links > kMaxWrappedLinks) {
      links_[link].block_error = absl::ResourceExhaustedError(
          Concat("past the limit of ", kMaxWrappedLinks, " wrapped links, ",
                 url::kMaxWrapDepth, " deep"));
      return;
    }
    links_.push_back({pool_.Next() = std::move(target), request, depth});
  }
}

void Matcher::MatchRanges(uint32_t link, const Layer& layer) {
  const db::RangeTable& ranges = layer.reader->ranges();
  if (ranges.entries().empty()) return;
  const auto address = url::ParseHostAddress(url_.host());
  if (!address) return;
  ranges.ForEachContaining(*address, [&](const db::RangeTable::Entry& entry) {
    const db::Tag& tag = layer.reader->catalog().tags[entry.tag];
    links_[link].is_listed |= tag.kind == RuleKind::kBlock;
    matches_.push_back({link,
                        layer.reader,
                        &tag,
                        pool_.Next() = url::ToString(entry.range),
                        {static_cast<uint32_t>(entry.range.length), 0, 0},
                        kEveryPath});
  });
}

void Matcher::AddKeys(uint32_t link, const db::KeySet& set, Layer& layer) {
  ListKeys(url_, &set, pool_, layer.keys);
  layer.key_links.resize(layer.keys.size(), link);
}

// Asks the filter about the layer's keys, and looks up those that pass.
void Matcher::Confirm(Layer& layer, const db::KeySet& set,
                      bool for_allow_rules) {
  filter_keys_.clear();
  for (const Key& key : layer.keys) filter_keys_.push_back(key.folded);
  absl::FixedArray<bool, 1024> passed(filter_keys_.size());
  set.filter->MayContainBatch(filter_keys_, passed);

  lookups_.clear();
  lookup_keys_.clear();
  for (size_t i = 0; i < layer.keys.size(); ++i) {
    const Key& key = layer.keys[i];
    if (!passed[i] && !key.skips_filter) continue;
    // A rule in lower case matches any spelling, and any other only its own.
    lookups_.emplace_back(key.folded, key.folded);
    if (key.text.data() != key.folded.data() && key.text != key.folded) {
      lookups_.emplace_back(key.folded, key.text);
    }
    lookup_keys_.resize(lookups_.size(), i);
  }

  if (rules_->filter_only && &layer == &database_) {
    static const auto* const kUnread = new absl::Status(
        absl::UnavailableError("the exact rules were not consulted"));
    for (db::Lookup& lookup : lookups_) lookup.status = *kUnread;
  } else if (!lookups_.empty()) {
    layer.reader->exact_rules().Find(lookups_, scratch_, accesses_);
  }
  for (size_t i = 0; i < lookups_.size(); ++i) {
    TakeAnswer(layer, lookup_keys_[i], lookups_[i], for_allow_rules);
  }
  layer.Reset(layer.reader);
}

void Matcher::TakeAnswer(const Layer& layer, size_t key_index,
                         const db::Lookup& lookup, bool for_allow_rules) {
  const Key& key = layer.keys[key_index];
  const uint32_t index = layer.key_links[key_index];
  Link& link = links_[index];
  Cost unused;
  Cost& cost = &layer == &database_ ? costs_[link.request] : unused;
  cost.looked = true;
  if (!lookup.status.ok()) {
    (for_allow_rules ? link.allow_error : link.block_error) =
        rules_->filter_only ? lookup.status
                            : About(layer.reader->name(), lookup.status);
    cost.failed = true;
    was_replaced_ |= absl::IsAborted(lookup.status);
    return;
  }
  for (const db::Tag* tag : lookup.tags) {
    if ((tag->kind != RuleKind::kBlock) != for_allow_rules) continue;
    if (tag->scope == db::Scope::kHostOnly && !key.is_whole_host) continue;
    matches_.push_back(
        {index, layer.reader, tag, lookup.text, key.specificity, key.paths});
    link.is_listed = true;
    cost.found = true;
  }
}

// Allow rules have a filter of their own, asked only about listed URLs. In the
// main one, a list of popular sites would send most traffic to disk.
void Matcher::FindAllowRules(Layer& layer) {
  if (layer.reader == nullptr || layer.reader->allow_keys().empty()) return;
  for (uint32_t link = 0; link < links_.size(); ++link) {
    if (links_[link].is_listed && url_.Parse(links_[link].text).ok()) {
      AddKeys(link, layer.reader->allow_keys(), layer);
    }
  }
  Confirm(layer, layer.reader->allow_keys(), true);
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

  Ruling ruling = Rule(link.matches);
  // A block that stands is certain, whatever other block rules were missed.
  absl::Status cause =
      ruling.verdict == Verdict::kBlocked ? link.allow_error : link.block_error;
  if (!cause.ok()) {
    ruling = {Verdict::kMaybe};
  } else if (link.depth == 0 && !link.is_listed &&
             (link.is_prose || !link.invalid.ok())) {
    ruling = {Verdict::kInvalid};
    cause = link.is_prose ? absl::InvalidArgumentError("a table row or prose")
                          : link.invalid;
  }

  Result& result = *requests_[link.request].result;
  if (link.depth > 0 && ruling.verdict <= result.verdict) return;
  result.verdict = ruling.verdict;
  result.cause = std::move(cause);
  result.rule.clear();
  result.feeds.clear();
  if (ruling.match == nullptr) return;
  db::AppendRule(ruling.match->rule(), result.rule);
  ListFeeds(*ruling.match, link.matches, result.feeds);
}

void Matcher::CountVerdicts(ThreadCounters& counters) const {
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
}

void Matcher::CountAccesses(ThreadCounters& counters) const {
  counters.disk_accesses += accesses_.disk;
  counters.server_accesses += accesses_.server;
  counters.cache_hits += accesses_.cache;
}

}  // namespace urlsieve::screen
