#include "db/host_map.h"

#include "url/host.h"

namespace urlsieve::db {
namespace {

// A few percent low, and far quicker than sorting.
size_t CountDistinct(std::span<const uint64_t> marks) {
  std::vector<bool> seen(marks.size() * 8);
  size_t count = 0;
  for (const uint64_t mark : marks) {
    const __uint128_t spread = mark * 0x9E3779B97F4A7C15;
    auto bit = seen[spread * seen.size() >> 64];
    count += bit ? 0 : 1;
    bit = true;
  }
  return count;
}

}  // namespace

HostHash MarkWayTo(std::string_view host, std::vector<uint64_t>& marks) {
  size_t start =
      url::IsAddress(host) ? 0 : PreviousLabel(host, host.rfind('.') + 1);
  HostHash hash = HostHash().Then(host.substr(start));
  while (start > 0) {
    marks.push_back(hash.subdomains_mark());
    start = PreviousLabel(host, start);
    hash = hash.Then(host.substr(start));
  }
  return hash;
}

HostMap::HostMap(std::span<const uint64_t> marks, size_t bits_per_mark) {
  // The floor keeps a small map from having any false marks to speak of.
  const size_t distinct = CountDistinct(marks);
  const size_t floor = std::min<size_t>(distinct, 4096) + 1;
  words_.resize(std::max(distinct * bits_per_mark / 64, floor));
  for (const uint64_t mark : marks) words_[IndexOf(mark)] |= BitsOf(mark);
}

}  // namespace urlsieve::db
