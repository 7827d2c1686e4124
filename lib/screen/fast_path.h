// The fast path. It clears the URLs that plainly match nothing, which is nearly
// all of them, and leaves every other decision to the Matcher.
#ifndef URLSIEVE_SCREEN_FAST_PATH_H_
#define URLSIEVE_SCREEN_FAST_PATH_H_

#include <bitset>
#include <span>
#include <string_view>

#include "db/host_map.h"
#include "db/key_set.h"
#include "screen/watch_list.h"

namespace urlsieve::screen {

struct FastPath {
  static constexpr size_t kBatchSize = 256;
  using Places = std::bitset<kBatchSize>;

  // `keys` must outlive the fast path.
  FastPath(const db::KeySet& keys, WatchList watched);

  bool Clears(std::string_view url) const { return clears_one(*this, url); }

  // Which of the first `count` URLs it does not clear: kBatchSize at most.
  // Starts to bring later URLs into the cache.
  Places Sift(std::span<const std::string_view> urls, size_t count) const;

  const db::KeySet& keys;
  WatchList watched;
  bool (*clears_one)(const FastPath&, std::string_view);  // For this CPU.
};

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_FAST_PATH_H_
