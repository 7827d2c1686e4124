#include "db/range_table.h"

#include <algorithm>
#include <numeric>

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
  table.attributes_ = catalog.attributes;
  constexpr size_t kEntriesPerPart = 4;
  table.directory_.resize(entries.size() / kEntriesPerPart + 3);
  for (int32_t i = 0; i < std::ssize(entries); ++i) {
    const url::AddressRange range = ReadRange(in);
    const RuleAttributes* const attributes = catalog.ReadAttributes(in);
    if (!in.ok()) return Damaged(kRanges.name);
    ++table.directory_[table.PartOf(range) + 1];
    uint32_t extra = 0;
    if (attributes->terms.has_extra) {
      const std::string_view stored = in.Sized();
      extra = table.extras_.size();
      AppendSized(stored, table.extras_);
      if (!Extra::Parse(stored) || table.extras_.size() > UINT32_MAX) in.Fail();
    }
    int32_t parent = i - 1;
    while (parent >= 0 && !entries[parent].range().Contains(range)) {
      parent = entries[parent].parent;
    }
    entries[i] = {range.bits,
                  static_cast<uint8_t>(range.length),
                  range.is_v6,
                  static_cast<uint32_t>(attributes - catalog.attributes.data()),
                  parent,
                  extra};
  }
  if (!in.ok()) return Damaged(kRanges.name);
  std::partial_sum(table.directory_.begin(), table.directory_.end(),
                   table.directory_.begin());
  return table;
}

size_t RangeTable::memory_bytes() const {
  return std::span(entries_).size_bytes() + std::span(directory_).size_bytes() +
         extras_.size();
}

size_t RangeTable::PartOf(const url::AddressRange& range) const {
  const size_t v4_parts = directory_.size() - 2;
  return range.is_v6 ? v4_parts
                     : (absl::Uint128High64(range.bits) >> 32) * v4_parts >> 32;
}

int32_t RangeTable::LastUpTo(const url::AddressRange& address) const {
  if (empty()) return -1;
  const size_t part = PartOf(address);
  const auto after = std::partition_point(
      entries_.begin() + directory_[part],
      entries_.begin() + directory_[part + 1],
      [&](const Entry& entry) { return !(address < entry.range()); });
  return after - entries_.begin() - 1;
}

rule::ListingView RangeTable::ListingAt(size_t index) const {
  const Entry& entry = entries_[index];
  const Terms& terms = AttributesAt(index).terms;
  rule::ListingView listing{
      {{}, rule::Scope::kRange, rule::Form::kLiteral, entry.range()},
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
