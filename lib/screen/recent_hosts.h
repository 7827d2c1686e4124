#ifndef URLSIEVE_SCREEN_RECENT_HOSTS_H_
#define URLSIEVE_SCREEN_RECENT_HOSTS_H_

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace urlsieve::screen {

// The starts of URLs that the gate has cleared lately. Traffic returns to the
// same hosts, and the gate's answer depends on nothing after the host. Entries
// are compared byte for byte, so this only ever repeats what the gate has said.
class RecentHosts {
 public:
  // A URL up to its first slash after where "https://" ends, and then slashes.
  struct alignas(32) Key {
    std::array<uint8_t, 32> bytes;
  };
  static constexpr int kPlaceBits = 12;
  using Table = std::array<Key, 1 << kPlaceBits>;

  RecentHosts();

  bool Clears(std::string_view url) const;

  // Writes the places of those of the first `count` URLs that it does not
  // clear, and returns how many. Starts to bring later URLs into the cache.
  size_t Sift(std::span<const std::string_view> urls, size_t count,
              uint16_t* left) const;

  // Remembers the URLs at `places`, which the gate has cleared.
  void Keep(const std::string_view* urls, std::span<const uint16_t> places);

 private:
  Table table_;
};

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_RECENT_HOSTS_H_
