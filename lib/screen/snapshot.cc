#include "screen/snapshot.h"

namespace urlsieve::screen {

Snapshot::Snapshot(Rules rules_in, uint64_t serial_in)
    : rules(std::move(rules_in)), serial(serial_in) {
  if (rules.database == nullptr || !rules.gaps.empty()) return;
  WatchList::Builder watched;
  bool is_watched = true;
  for (const std::string& domain : url::WrapperDomains(rules.wrappers))
    watched.Add(domain);
  const auto watch = [&watched](const db::Record& record) {
    if (record.attributes->terms.side() == db::Side::kThreat)
      watched.Add(rule::HostOf(record.text));
    return absl::OkStatus();
  };
  rules.ForEachSegment([&](const db::Reader&, const db::Segment& segment) {
    const rule::PatternSet& set = segment.patterns(db::Side::kThreat).set();
    if (!set.empty()) siteless_patterns.push_back(&set);
    if (!rules.IsMain(segment))
      is_watched &= segment.exact_rules().ForEach(watch).ok();
  });
  if (!is_watched) return;
  fast_path.emplace(*rules.database->base().keys(db::Side::kThreat),
                    watched.Build());
}

}  // namespace urlsieve::screen
