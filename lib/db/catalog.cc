#include "db/catalog.h"

#include "db/header.h"

namespace urlsieve::db {

std::vector<uint32_t> ReadFeedNumbers(ByteReader& in, size_t feed_count) {
  std::vector<uint32_t> feeds(in.Count());
  for (uint32_t& feed : feeds) {
    feed = in.Varint();
    if (feed >= feed_count) in.Fail();
  }
  return feeds;
}

absl::StatusOr<Catalog> Catalog::Parse(std::string_view bytes,
                                       size_t feed_count) {
  ByteReader in(bytes);
  Catalog catalog{.suffixes = in.Strings()};
  for (size_t left = in.Count(); left > 0 && in.ok(); --left) {
    const std::optional<Terms> terms = Terms::Unpack(in.Fixed<uint16_t>());
    if (!terms) return Damaged(kCatalog.name);
    catalog.attributes.push_back({*terms, ReadFeedNumbers(in, feed_count)});
  }
  if (!in.ok()) return Damaged(kCatalog.name);
  return catalog;
}

std::string Catalog::Serialize() const {
  std::string out;
  AppendVarint(suffixes.size(), out);
  for (const std::string& suffix : suffixes) AppendSized(suffix, out);
  AppendVarint(attributes.size(), out);
  for (const auto& [terms, feeds] : attributes) {
    AppendFixed(terms.Pack(), out);
    AppendVarint(feeds.size(), out);
    for (const uint32_t feed : feeds) AppendVarint(feed, out);
  }
  return out;
}

}  // namespace urlsieve::db
