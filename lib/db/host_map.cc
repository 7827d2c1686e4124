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

}  // namespace

HostHash MarkWayTo(std::string_view host, std::vector<Mark>& marks) {
  size_t start =
      url::IsAddress(host) ? 0 : PreviousLabel(host, LastLabel(host));
  HostHash hash = HostHash().Then(host.substr(start));
  while (start > 0) {
    marks.push_back(hash.subdomains_mark());
    start = PreviousLabel(host, start);
    hash = hash.Then(host.substr(start));
  }
  return hash;
}

HostMap::HostMap(std::span<const Mark> marks, size_t bits_per_mark) {
  // The floor keeps a small map from having any false marks to speak of.
  const size_t distinct = CountDistinct(marks);
  const size_t floor = std::min<size_t>(distinct, 4096) + 1;
  words_.resize(std::max(distinct * bits_per_mark / 64, floor));
  for (const Mark mark : marks) words_[IndexOf(mark)] |= mark.bits();
}

}  // namespace urlsieve::db
