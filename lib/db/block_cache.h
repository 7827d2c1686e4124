#ifndef URLSIEVE_DB_BLOCK_CACHE_H_
#define URLSIEVE_DB_BLOCK_CACHE_H_

#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace urlsieve::db {

// Verified blocks that were used lately, by their numbers. Thread-safe, and no
// call waits: a slot that another thread is changing counts as empty. So it
// also works in the child of a fork().
class BlockCache {
 public:
  // Takes about `max_bytes` at most, for a file of `block_count` blocks. Call
  // it before the cache is shared.
  void Reset(uint64_t max_bytes, uint64_t block_count);

  bool CopyIfKept(uint32_t block, std::string& bytes);

  // Keeps a block in the place of one whose credit has run out. Each offer to
  // full slots takes credit from all, so none stays for good.
  void Offer(uint32_t block, std::string_view bytes);

 private:
  static constexpr size_t kWays = 4;

  struct Slot {
    static constexpr int kWriting = -(1 << 30);

    std::atomic<int> readers = 0;  // Below zero while it is being changed.
    std::atomic<uint32_t> block = UINT32_MAX;
    std::atomic<uint8_t> credit = 0;  // Each use adds to it.
    std::string bytes;
  };

  // The slots that a block may be in.
  std::span<Slot> SlotsOf(uint32_t block);

  std::vector<Slot> slots_;
  std::atomic<int64_t> bytes_left_ = 0;
};

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_BLOCK_CACHE_H_
