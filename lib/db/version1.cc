#include "db/version1.h"

#include "db/feed_facts.h"

namespace urlsieve::db::version1 {
namespace {

constexpr size_t kDirectoryOffset = 32;
constexpr SectionType kSections[] = {kCatalog,      kRanges,      kThreatFilter,
                                     kThreatShapes, kAllowFilter, kAllowShapes,
                                     kIndex};

}  // namespace

void ReadRestOfHeader(ByteReader& in, Header& header) {
  const std::string_view directory = in.Bytes(16 * std::size(kSections));
  header.directory = {kDirectoryOffset, directory.size(), Checksum(directory)};
  header.blocks_offset = kHeaderBytes;
  for (const Section& section : ParseDirectory(directory)) {
    header.blocks_offset += section.extent.size;
  }
}

std::vector<Section> ParseDirectory(std::string_view bytes) {
  ByteReader in(bytes);
  std::vector<Section> sections;
  for (const SectionType& type : kSections) {
    sections.push_back({std::string(type.tag),
                        {0, in.Fixed<uint64_t>(), in.Fixed<uint64_t>()}});
  }
  return sections;
}

absl::StatusOr<Catalog> ParseCatalog(std::string_view bytes,
                                     DatabaseInfo& info) {
  ByteReader in(bytes);
  for (std::string& name : in.Strings())
    info.feeds.push_back({std::move(name)});
  Catalog catalog{.suffixes = in.Strings()};
  for (size_t left = in.Count(); left > 0; --left) {
    RuleAttributes attributes;
    Terms& terms = attributes.terms;
    terms.kind = in.Fixed<RuleKind>();
    terms.scope = in.Fixed<rule::Scope>();
    attributes.feeds = ReadFeedNumbers(in, info.feeds.size());
    const uint64_t rules = in.Varint();
    if (!in.ok() || terms.kind > RuleKind::kException ||
        terms.scope > rule::Scope::kRange) {
      return Damaged(kCatalog.name);
    }
    CountRules(terms, attributes.feeds, rules, info);
    for (const uint32_t feed : attributes.feeds) {
      if (terms.kind == RuleKind::kAllow) info.feeds[feed].role = terms.kind;
    }
    catalog.attributes.push_back(std::move(attributes));
  }
  if (!in.ok()) return Damaged(kCatalog.name);
  return catalog;
}

}  // namespace urlsieve::db::version1
