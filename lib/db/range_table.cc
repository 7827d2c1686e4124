#include "db/range_table.h"

#include "base/bytes.h"
#include "db/header.h"

namespace urlsieve::db {

std::string RangeTable::Serialize(std::vector<Entry> entries) {
  std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    return a.range < b.range || (!(b.range < a.range) && a.tag < b.tag);
  });
  std::string out;
  AppendVarint(entries.size(), out);
  for (const auto& [range, tag, parent] : entries) {
    AppendFixed<uint8_t>(range.is_v6 ? 6 : 4, out);
    AppendFixed<uint8_t>(range.length, out);
    for (int bit = 0; bit < range.length; bit += 8) {
      AppendFixed(static_cast<uint8_t>(range.bits >> (120 - bit)), out);
    }
    AppendVarint(tag, out);
  }
  return out;
}

absl::StatusOr<RangeTable> RangeTable::Parse(std::string_view bytes,
                                             size_t tag_count) {
  ByteReader in(bytes);
  RangeTable table;
  std::vector<Entry>& entries = table.entries_;
  entries.resize(in.Count());
  for (int32_t i = 0; i < std::ssize(entries); ++i) {
    auto& [range, tag, parent] = entries[i];
    range.is_v6 = in.Fixed<uint8_t>() == 6;
    range.length = in.Fixed<uint8_t>();
    if (range.length >= (range.is_v6 ? 128 : 32)) return Damaged("ranges");
    for (int bit = 0; bit < range.length; bit += 8) {
      range.bits |= absl::uint128(in.Fixed<uint8_t>()) << (120 - bit);
    }
    tag = in.Varint();
    if (tag >= tag_count) return Damaged("ranges");
    parent = i - 1;
    while (parent >= 0 && !entries[parent].range.Contains(range)) {
      parent = entries[parent].parent;
    }
  }
  if (!in.ok()) return Damaged("ranges");
  return table;
}

}  // namespace urlsieve::db
