#include "screen/snapshot.h"

#include "base/status.h"
#include "url/unwrap.h"

namespace urlsieve::screen {

absl::Status Rules::SetOverrides(const db::Reader::Shared& reader) {
  overrides = nullptr;
  override_hosts = {};
  if (reader == nullptr) return absl::OkStatus();
  URLSIEVE_ASSIGN(overrides, db::Reader::Preload(reader));
  return overrides->exact_rules().ForEach(
      [&](std::string_view text, const db::Tag& tag) {
        if (tag.kind == RuleKind::kBlock) override_hosts.Add(db::HostOf(text));
      });
}

Snapshot::Snapshot(Rules rules_in, uint64_t serial_in)
    : rules(std::move(rules_in)), serial(serial_in) {
  if (rules.database == nullptr) return;
  WatchList watched = rules.override_hosts;
  for (const std::string& domain : url::WrapperDomains()) {
    watched.Add(domain);
  }
  fast_path.emplace(rules.database->block_keys(), std::move(watched));
}

}  // namespace urlsieve::screen
