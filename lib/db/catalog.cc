#include "db/catalog.h"

#include "base/bytes.h"
#include "db/header.h"

namespace urlsieve::db {
namespace {

void AppendStrings(const std::vector<std::string>& strings, std::string& out) {
  AppendVarint(strings.size(), out);
  for (const std::string& text : strings) AppendSized(text, out);
}

std::vector<std::string> ReadStrings(ByteReader& in) {
  std::vector<std::string> strings(in.Count());
  for (std::string& text : strings) text = in.Sized();
  return strings;
}

Tag ReadTag(ByteReader& in, size_t feed_count) {
  Tag tag{in.Fixed<RuleKind>(), in.Fixed<Scope>(),
          std::vector<uint32_t>(in.Count())};
  if (tag.kind > RuleKind::kException || tag.scope > Scope::kRange) in.Fail();
  for (uint32_t& feed : tag.feeds) {
    feed = in.Varint();
    if (feed >= feed_count) in.Fail();
  }
  return tag;
}

}  // namespace

absl::StatusOr<Catalog> Catalog::Parse(std::string_view bytes) {
  ByteReader in(bytes);
  Catalog catalog;
  catalog.feed_names = ReadStrings(in);
  catalog.suffixes = ReadStrings(in);
  for (size_t left = in.Count(); left > 0 && in.ok(); --left) {
    catalog.tags.push_back(ReadTag(in, catalog.feed_names.size()));
    catalog.rules_by_tag.push_back(in.Varint());
  }
  if (!in.ok()) return Damaged("catalog");
  return catalog;
}

std::string Catalog::Serialize() const {
  std::string out;
  AppendStrings(feed_names, out);
  AppendStrings(suffixes, out);
  AppendVarint(tags.size(), out);
  for (size_t i = 0; i < tags.size(); ++i) {
    AppendFixed(tags[i].kind, out);
    AppendFixed(tags[i].scope, out);
    AppendVarint(tags[i].feeds.size(), out);
    for (const uint32_t feed : tags[i].feeds) AppendVarint(feed, out);
    AppendVarint(rules_by_tag[i], out);
  }
  return out;
}

void Catalog::Describe(DatabaseInfo& info) const {
  for (const std::string& name : feed_names) info.feeds.push_back({name});
  for (size_t i = 0; i < tags.size(); ++i) {
    const Tag& tag = tags[i];
    const uint64_t rules = rules_by_tag[i];
    (tag.kind == RuleKind::kBlock ? info.block_rules : info.allow_rules) +=
        rules;
    if (tag.scope == Scope::kRange) info.range_rules += rules;
    for (const uint32_t feed : tag.feeds) info.feeds[feed].rules += rules;
    if (tag.feeds.size() == 1) info.feeds[tag.feeds[0]].unique_rules += rules;
  }
}

}  // namespace urlsieve::db
