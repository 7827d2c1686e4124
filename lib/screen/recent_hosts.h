#ifndef URLSIEVE_SCREEN_RECENT_HOSTS_H_
#define URLSIEVE_SCREEN_RECENT_HOSTS_H_

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "screen/gate.h"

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
  static constexpr int kSlotBits = 12;
  struct Memory {
    std::array<Key, 1 << kSlotBits> table;
    // Of the URLs of the last call.
    std::array<Key, Gate::kBatchSize> keys{};
    std::array<uint16_t, Gate::kBatchSize> slots{};
  };

  RecentHosts();

  bool Clears(std::string_view url);

  // Writes the places of those of the first `count` URLs that it does not
  // clear, and returns how many. Starts to bring later URLs into the cache.
  size_t Sift(std::span<const std::string_view> urls, size_t count,
              uint16_t* left);

  // Remembers the URL at `place` in the last call, if the gate has `cleared`
  // it.
  void Keep(size_t place, bool cleared) {
    Key& key = memory_.keys[place];
    // With no slash at its end, the host may go on past the key. A branch on
    // either would be mispredicted.
    Key* const targets[] = {&key, &memory_.table[memory_.slots[place]]};
    *targets[cleared & (key.bytes.back() == '/')] = key;
  }

 private:
  Memory memory_;
};

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_RECENT_HOSTS_H_
