#include "compile/rule_list.h"

#include <algorithm>

#include "base/status.h"
#include "base/words.h"
#include "db/rule.h"
#include "url/address.h"

namespace urlsieve {

RuleParts::RuleParts(std::string_view printed)
    : host(printed),
      is_range(printed.find('/') != printed.npos &&
               url::ParseRange(printed).has_value()) {
  if (is_range) return;
  host_only = ConsumePrefix(printed, "=");
  ConsumePrefix(printed, "*.");
  host = db::HostOf(printed);
  printed.remove_prefix(host.size());
  path = printed.substr(0, printed.find('?'));
  if (path.size() < printed.size()) query = printed.substr(path.size() + 1);
}

absl::StatusOr<RuleList> RuleList::Load(const Database& database) {
  constexpr size_t kChunkBytes = size_t{1} << 20;
  RuleList list;
  std::vector<uint32_t> feeds;
  URLSIEVE_TRY(database.ForEachRule([&](const StoredRule& rule) {
    if (list.texts_.empty() ||
        list.texts_.back().size() + rule.text.size() > kChunkBytes) {
      list.texts_.emplace_back().reserve(kChunkBytes);
    }
    const std::string_view chunk = list.texts_.back().append(rule.text);
    feeds.assign(rule.feeds.begin(), rule.feeds.end());
    list.rules_.push_back({chunk.substr(chunk.size() - rule.text.size()),
                           rule.kind, *list.feed_sets_.insert(feeds).first});
  }));
  std::ranges::sort(list.rules_, [](const StoredRule& a, const StoredRule& b) {
    const int order = a.text.compare(b.text);
    return order != 0 ? order < 0 : a.kind < b.kind;
  });
  return list;
}

}  // namespace urlsieve
