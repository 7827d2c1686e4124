#include "screen/snapshot.h"

#include "base/status.h"
#include "url/unwrap.h"

namespace urlsieve::screen {

absl::Status Overrides::Add(db::Reader::Shared layer) {
  URLSIEVE_TRY(layer->exact_rules().ForEach([&](const db::Record& record) {
    if (record.attributes->terms.side() == db::Side::kThreat) {
      hosts.Add(rule::HostOf(record.text));
    }
    return absl::OkStatus();
  }));
  layers.push_back(std::move(layer));
  return absl::OkStatus();
}

Snapshot::Snapshot(Rules rules_in, uint64_t serial_in)
    : rules(std::move(rules_in)), serial(serial_in) {
  if (rules.database == nullptr) return;
  WatchList watched = rules.overrides.hosts;
  for (const std::string& domain : url::WrapperDomains()) watched.Add(domain);
  fast_path.emplace(*rules.database->keys(db::Side::kThreat),
                    std::move(watched));

  const auto note_patterns = [this](const db::Reader& layer) {
    const rule::PatternSet& set = layer.patterns(db::Side::kThreat).set();
    if (!set.empty()) siteless_patterns.push_back(&set);
  };
  note_patterns(*rules.database);
  for (const auto& layer : rules.overrides.layers) note_patterns(*layer);
}

}  // namespace urlsieve::screen
