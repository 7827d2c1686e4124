#include "db/pattern_table.h"

#include "base/status.h"
#include "db/header.h"

namespace urlsieve::db {

std::string PatternTable::Serialize(std::span<const NewRecord> records) {
  std::string out;
  for (const NewRecord& record : records) {
    AppendSized(record.text, out);
    AppendVarint(record.attributes, out);
    if (!record.extra.empty()) AppendSized(record.extra, out);
  }
  return out;
}

absl::StatusOr<PatternTable> PatternTable::Parse(std::string_view bytes,
                                                 const Catalog& catalog,
                                                 Side side) {
  PatternTable table;
  std::vector<rule::Rule> patterns;
  for (ByteReader in(bytes); !in.rest().empty();) {
    Record record{in.Sized(), catalog.ReadAttributes(in)};
    if (!in.ok()) return Damaged(kPatterns.name);
    const Terms& terms = record.attributes->terms;
    if (terms.has_extra) record.extra = in.Sized();
    std::string unused;
    rule::ListingView listing;
    if (!in.ok() || !ReadListing(record, unused, listing) ||
        !listing.rule.is_siteless()) {
      return Damaged(kPatterns.name);
    }
    if (terms.side() != side) continue;
    table.entries_.push_back({listing, record.attributes});
    patterns.push_back(listing.rule);
  }
  URLSIEVE_ASSIGN(table.set_, rule::PatternSet::Compile(std::move(patterns)));
  return table;
}

}  // namespace urlsieve::db
