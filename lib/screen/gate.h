// The fast path. It clears the URLs that plainly match nothing, which is nearly
// all of them, and leaves every other decision to the Matcher.
#ifndef URLSIEVE_SCREEN_GATE_H_
#define URLSIEVE_SCREEN_GATE_H_

#include <bitset>
#include <cstdint>
#include <span>
#include <string_view>

#include "db/host_map.h"
#include "db/key_set.h"
#include "url/quick_check.h"

namespace urlsieve::screen {

// Hosts that need the Matcher, with their subdomains, whatever the filter says.
class WatchList {
 public:
  void Add(std::string_view host);

 private:
  friend class Gate;

  std::vector<uint64_t> marks_;
  std::bitset<1 << 13> top_level_;
};

class Gate {
 public:
  static constexpr size_t kBatchSize = 256;

  // `keys` must outlive the gate.
  Gate(const db::KeySet& keys, WatchList watched);

  bool Clears(std::string_view url) const;

  // Sets `cleared` for each of at most kBatchSize URLs.
  void Clear(std::span<const std::string_view> urls,
             std::span<bool> cleared) const;

 private:
  struct Descent;

  bool CanJudge(std::string_view url, const url::QuickHost& host) const;
  Descent Step(std::string_view url, const Descent& from) const;

  const Filter& filter_;
  const db::HostMap& hosts_;
  db::HostMap watched_hosts_;
  std::bitset<1 << 13> watched_top_level_;
};

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_GATE_H_
