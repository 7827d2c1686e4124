// The fast path. It clears the URLs that plainly match nothing, which is nearly
// all of them, and leaves every other decision to the Matcher.
#ifndef URLSIEVE_SCREEN_FAST_PATH_H_
#define URLSIEVE_SCREEN_FAST_PATH_H_

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "db/host_map.h"
#include "db/key_set.h"

namespace urlsieve::screen {

// Hosts that need the Matcher, with their subdomains, whatever the filter says.
struct WatchList {
  void Add(std::string_view host);

  std::vector<db::Mark> marks;
  db::LabelSet top_level;
};

struct FastPath {
  static constexpr size_t kBatchSize = 512;

  // `keys` must outlive the fast path.
  FastPath(const db::KeySet& keys, WatchList watched);

  bool Clears(std::string_view url) const;

  // Sets cleared[i] for the URL at each of `places`: kBatchSize at most.
  void Clear(const std::string_view* urls, std::span<const uint16_t> places,
             bool* cleared) const;

  const Filter& filter;
  const db::HostMap& hosts;
  db::HostMap watched_hosts;
  db::LabelSet watched_top_level;
};

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_FAST_PATH_H_
