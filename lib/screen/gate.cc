#include "screen/gate.h"

#include <array>
#include <bit>

#include "db/rule.h"
#include "urlsieve/url.h"

namespace urlsieve::screen {
namespace {

// Sparse, so that it adds few false marks to the database's own.
constexpr size_t kBitsPerWatchedMark = 64;

// The ends and size of a label. Unlike a hash, they tell "com" from nearly
// every other label for certain.
size_t Outline(std::string_view label) {
  return (label.front() & 31) | (label.back() & 31) << 5 |
         (label.size() & 7) << 10;
}

}  // namespace

void WatchList::Add(std::string_view host) {
  if (db::IsOneLabel(host)) {
    top_level_.set(Outline(host));
  } else {
    const db::HostHash hash = db::MarkWayTo(host, marks_);
    marks_.push_back(hash.paths_mark());
  }
}

// A walk from the last two labels of a host towards the whole of it.
struct Gate::Descent {
  static Descent Start(const url::QuickHost& host) {
    const uint64_t labels = host.dots << 1 | uint64_t{1} << host.begin;
    return {labels ^ std::bit_floor(labels), db::HostHash(), 0, host.end,
            false};
  }

  std::string_view Key(std::string_view url) const {
    return {url.data() + begin, size_t{end} - begin};
  }

  uint64_t labels_left;  // Where they start. Zero once the walk is over.
  db::HostHash hash;
  uint8_t begin;
  uint8_t end;
  bool needs_matcher;
};

Gate::Gate(const db::KeySet& keys, WatchList watched)
    : filter_(*keys.filter),
      hosts_(keys.hosts),
      watched_hosts_(watched.marks_, kBitsPerWatchedMark) {
  for (const auto& [name, is_key] : keys.top_level) watched.Add(name);
  watched_top_level_ = watched.top_level_;
}

inline bool Gate::CanJudge(std::string_view url,
                           const url::QuickHost& host) const {
  if (!host.found() || host.numeric || url.size() > kMaxUrlBytes) return false;
  const size_t last_label = std::bit_width(host.dots);
  return !watched_top_level_[Outline(
      {url.data() + last_label, host.end - last_label})];
}

// Free of branches, because no CPU can predict how deep a host goes.
inline Gate::Descent Gate::Step(std::string_view url,
                                const Descent& from) const {
  Descent to = from;
  to.begin = 63 - __builtin_clzll(from.labels_left);
  to.hash = from.hash.Then(to.Key(url));
  const uint64_t mark = to.hash.subdomains_mark();
  const uint64_t word = hosts_.WordOf(mark) | watched_hosts_.WordOf(mark);
  to.needs_matcher = db::HostMap::Has(word, to.hash.paths_mark());
  const uint64_t goes_on = db::HostMap::Has(word, mark) & !to.needs_matcher;
  to.labels_left = (from.labels_left ^ uint64_t{1} << to.begin) & -goes_on;
  return to;
}

bool Gate::Clears(std::string_view url) const {
  const url::QuickHost host = url::FindQuickHost(url);
  if (!CanJudge(url, host)) return false;
  Descent descent = Descent::Start(host);
  do {
    descent = Step(url, descent);
    if (descent.needs_matcher || filter_.MayContain(descent.Key(url)))
      return false;
  } while (descent.labels_left != 0);
  return true;
}

void Gate::Clear(std::span<const std::string_view> urls,
                 std::span<bool> cleared) const {
  std::array<url::QuickHost, kBatchSize> hosts;
  url::FindQuickHosts(urls, hosts);

  struct Walker {
    Descent descent;
    size_t url;
  };
  std::array<Walker, kBatchSize> walkers;
  size_t walking = 0;
  for (size_t i = 0; i < urls.size(); ++i) {
    cleared[i] = CanJudge(urls[i], hosts[i]);
    walkers[walking] = {Descent::Start(hosts[i]), i};
    walking += cleared[i] ? 1 : 0;
  }

  // A round for each depth, with one call to the filter for all its keys.
  std::array<std::string_view, kBatchSize> keys;
  std::array<uint16_t, kBatchSize> owners;
  std::array<bool, kBatchSize> passed;
  while (walking > 0) {
    const size_t count = std::exchange(walking, 0);
    for (size_t i = 0; i < count; ++i) {
      const size_t owner = walkers[i].url;
      const Descent descent = Step(urls[owner], walkers[i].descent);
      keys[i] = descent.Key(urls[owner]);
      owners[i] = owner;
      cleared[owner] &= !descent.needs_matcher;
      walkers[walking] = {descent, owner};
      walking += descent.labels_left != 0 ? 1 : 0;
    }
    filter_.MayContainBatch(std::span(keys).first(count),
                            std::span(passed).first(count));
    for (size_t i = 0; i < count; ++i) cleared[owners[i]] &= !passed[i];
  }
}

}  // namespace urlsieve::screen
