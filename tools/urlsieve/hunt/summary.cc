#include "hunt/summary.h"

#include <algorithm>
#include <tuple>

#include "base/strings.h"
#include "base/time.h"
#include "json.h"
#include "output.h"
#include "verdicts.h"

namespace urlsieve::cli {

bool HitSummary::InOrder::operator()(const Key& a, const Key& b) const {
  if (a.verdict != b.verdict) return Gravity(a.verdict) > Gravity(b.verdict);
  return std::tie(a.rule, a.client) < std::tie(b.rule, b.client);
}

void HitSummary::Group::Add(const Group& other) {
  if (hits == 0) feeds = other.feeds;
  hits += other.hits;
  if (first == 0 || (other.first != 0 && other.first < first))
    first = other.first;
  last = std::max(last, other.last);
}

void HitSummary::Add(const Result& result, const logs::Context& context) {
  groups_[{result.verdict, result.rule, context.client}].Add(
      {result.feeds, 1, context.time, context.time});
}

void HitSummary::Take(HitSummary& other) {
  for (const auto& [key, group] : other.groups_) groups_[key].Add(group);
  other.groups_.clear();
}

void HitSummary::Print(bool json) const {
  for (const auto& [key, group] : groups_) {
    const std::string first = FormatTime(group.first);
    const std::string last = FormatTime(group.last);
    if (json) {
      cli::Print(Json::Object({{"verdict", VerdictName(key.verdict)},
                               {"client", OrNull(key.client)},
                               {"rule", OrNull(key.rule)},
                               {"feeds", group.feeds},
                               {"hits", group.hits},
                               {"first", OrNull(first)},
                               {"last", OrNull(last)}})
                     .Line());
      continue;
    }
    std::string line;
    AppendVerdictFields(key.client, {key.verdict, key.rule, group.feeds, {}},
                        line);
    cli::Print(Concat(line, "\t", group.hits, "\t", first, "\t", last, "\n"));
  }
}

}  // namespace urlsieve::cli
