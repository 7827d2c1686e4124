#include "screen/snapshot.h"

namespace urlsieve::screen {

Snapshot::Snapshot(Rules rules_in) : rules(std::move(rules_in)) {
  if (rules.database == nullptr || !rules.gaps.empty()) return;
  WatchList::Builder watched;
  absl::Status status;
  for (const auto& [domain, segment] : url::WrapperPlaces(rules.wrappers))
    watched.Add(domain, segment);
  rules.ForEachSegment([&](const db::Reader&, const db::Segment& segment) {
    const rule::PatternSet& set = segment.patterns(db::Side::kThreat).set();
    if (!set.empty()) siteless_patterns.push_back(&set);
    if (rules.IsMain(segment) || !status.ok()) return;
    for (const db::Record& record : segment.exact_rules().Records(status)) {
      if (record.attributes->terms.side() == db::Side::kThreat)
        watched.Add(rule::HostOf(record.text));
    }
  });
  if (!status.ok()) return;
  fast_path.emplace(*rules.database->base().keys(db::Side::kThreat),
                    watched.Build());
}

}  // namespace urlsieve::screen
