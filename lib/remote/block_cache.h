#ifndef URLSIEVE_REMOTE_BLOCK_CACHE_H_
#define URLSIEVE_REMOTE_BLOCK_CACHE_H_

#include <cstdint>
#include <list>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"

namespace urlsieve::remote {

// The blocks that were used last, by their offsets. Not thread-safe.
class BlockCache {
 public:
  explicit BlockCache(uint64_t max_bytes) : max_bytes_(max_bytes) {}

  // Null if it is absent. Lasts until the next Insert().
  const std::string* Find(uint64_t offset) {
    const auto found = by_offset_.find(offset);
    if (found == by_offset_.end()) return nullptr;
    by_use_.splice(by_use_.begin(), by_use_, found->second);
    return &found->second->block;
  }

  void Insert(uint64_t offset, std::string_view block) {
    if (by_offset_.contains(offset)) return;
    by_use_.push_front({offset, std::string(block)});
    by_offset_[offset] = by_use_.begin();
    bytes_ += block.size() + kBookkeepingBytes;
    while (bytes_ > max_bytes_) {
      bytes_ -= by_use_.back().block.size() + kBookkeepingBytes;
      by_offset_.erase(by_use_.back().offset);
      by_use_.pop_back();
    }
  }

 private:
  struct Entry {
    uint64_t offset;
    std::string block;
  };
  // A list node, a table slot and the allocator's share.
  static constexpr uint64_t kBookkeepingBytes = 128;

  uint64_t max_bytes_;
  uint64_t bytes_ = 0;
  std::list<Entry> by_use_;
  absl::flat_hash_map<uint64_t, std::list<Entry>::iterator> by_offset_;
};

}  // namespace urlsieve::remote

#endif  // URLSIEVE_REMOTE_BLOCK_CACHE_H_
