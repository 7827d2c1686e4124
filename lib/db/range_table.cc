#include "db/range_table.h"

#include <span>

#include "base/bytes.h"
#include "db/header.h"

namespace urlsieve::db {

std::string RangeTable::Serialize(std::span<const NewRecord> records) {
  std::vector<std::pair<url::AddressRange, uint32_t>> order;
  order.reserve(records.size());
  for (const NewRecord& record : records) {
    ByteReader in(record.text);
    order.emplace_back(ReadRange(in), order.size());
  }
  std::sort(order.begin(), order.end());
  std::string out;
  AppendVarint(records.size(), out);
  for (const auto& [range, index] : order) {
    const NewRecord& record = records[index];
    out += record.text;
    AppendVarint(record.attributes, out);
    if (!record.extra.empty()) AppendSized(record.extra, out);
  }
  return out;
}

absl::StatusOr<RangeTable> RangeTable::Parse(std::string_view bytes,
                                             const Catalog& catalog) {
  RangeTable table;
  if (bytes.empty()) return table;
  ByteReader in(bytes);
  std::vector<Entry>& entries = table.entries_;
  entries.resize(in.Count());
  for (int32_t i = 0; i < std::ssize(entries); ++i) {
    auto& [range, attributes, parent, extra] = entries[i];
    range = ReadRange(in);
    attributes = catalog.ReadAttributes(in);
    if (!in.ok()) return Damaged(kRanges.name);
    if (attributes->terms.has_extra) {
      const std::string_view stored = in.Sized();
      extra = table.extras_.size();
      AppendSized(stored, table.extras_);
      if (!Extra::Parse(stored) || table.extras_.size() > UINT32_MAX) in.Fail();
    }
    parent = i - 1;
    while (parent >= 0 && !entries[parent].range.Contains(range)) {
      parent = entries[parent].parent;
    }
  }
  if (!in.ok()) return Damaged(kRanges.name);
  return table;
}

size_t RangeTable::memory_bytes() const {
  return std::span(entries_).size_bytes() + extras_.size();
}

rule::ListingView RangeTable::ListingAt(const Entry& entry) const {
  const Terms& terms = entry.attributes->terms;
  rule::ListingView listing{
      {{}, rule::Scope::kRange, rule::Form::kLiteral, entry.range},
      terms.kind,
      terms.important,
      terms.hold};
  if (terms.has_extra) {
    ByteReader in(std::string_view(extras_).substr(entry.extra));
    listing.details = Extra::Parse(in.Sized())->details;
  }
  return listing;
}

}  // namespace urlsieve::db
