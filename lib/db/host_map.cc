#include "db/host_map.h"

#include <algorithm>

#include "url/host.h"

namespace urlsieve::db {
namespace {

// A few percent low, and far quicker than sorting.
size_t CountDistinct(std::span<const Mark> marks) {
  std::vector<bool> seen(marks.size() * 8);
  size_t count = 0;
  for (const Mark mark : marks) {
    const __uint128_t spread = (mark.place ^ mark.bits()) * 0x9E3779B97F4A7C15;
    auto bit = seen[spread * seen.size() >> 64];
    count += bit ? 0 : 1;
    bit = true;
  }
  return count;
}

size_t WordsFor(std::span<const Mark> marks, size_t bits_per_mark) {
  // The floor keeps a small map from having any false marks to speak of.
  const size_t distinct = CountDistinct(marks);
  const size_t floor = std::min<size_t>(distinct, 4096) + 1;
  return std::max(distinct * bits_per_mark / 64, floor);
}

}  // namespace

HostHash MarkWayTo(std::string_view host, Detail detail,
                   std::vector<Mark>& marks) {
  size_t start =
      url::IsAddress(host) ? 0 : PreviousLabel(host, LastLabel(host));
  HostHash hash = HostHash().Then(host.substr(start));
  while (start > 0) {
    marks.push_back(hash.subdomains_mark());
    if (detail == Detail::kDetailed)
      marks.push_back(hash.second_subdomains_mark());
    start = PreviousLabel(host, start);
    hash = hash.Then(host.substr(start));
  }
  return hash;
}

constexpr HostMap::NameBitsTable HostMap::MakeNameBits(Detail detail) {
  NameBitsTable table{};
  for (size_t i = 0; i < table.size(); ++i) {
    // With no bits to look for, any name may be a key.
    table[i] = {0, kBitPatterns[5][i], kBitPatterns[2][i]};
    if (detail == Detail::kPlain) continue;
    table[i].key = kBitPatterns[4][i];
    table[i].subdomains |= kBitPatterns[3][i];
  }
  return table;
}

constinit const HostMap::NameBitsTable HostMap::kPlainBits =
    MakeNameBits(Detail::kPlain);
constinit const HostMap::NameBitsTable HostMap::kDetailedBits =
    MakeNameBits(Detail::kDetailed);

HostMap::HostMap(std::string words, Detail detail)
    : words_(std::move(words)),
      name_bits_(
          (detail == Detail::kDetailed ? kDetailedBits : kPlainBits).data()) {}

HostMap::HostMap(std::span<const Mark> marks, Detail detail,
                 size_t bits_per_mark)
    : HostMap(
          std::string(WordsFor(marks, bits_per_mark) * sizeof(uint64_t), '\0'),
          detail) {
  for (const Mark mark : marks) {
    const uint64_t word = WordAt(mark) | mark.bits();
    std::memcpy(&words_[OffsetOf(mark)], &word, sizeof word);
  }
}

}  // namespace urlsieve::db
