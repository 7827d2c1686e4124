#include "db/block_cache.h"

#include <algorithm>

#include "absl/cleanup/cleanup.h"

namespace urlsieve::db {
namespace {

constexpr uint64_t kUsualBytesPerSlot = 512;
constexpr int kCreditPerUse = 16;
constexpr auto kRelaxed = std::memory_order_relaxed;

}  // namespace

void BlockCache::Reset(uint64_t max_bytes, uint64_t block_count) {
  // If there is room for all, each block has a slot to itself.
  const uint64_t enough = (block_count + kWays - 1) / kWays * kWays;
  slots_ = std::vector<Slot>(std::min(enough, max_bytes / kUsualBytesPerSlot));
  bytes_left_ = max_bytes - slots_.size() * sizeof(Slot);
}

std::span<BlockCache::Slot> BlockCache::SlotsOf(uint32_t block) {
  const size_t ways = std::min(kWays, slots_.size());
  if (ways == 0) return {};
  return std::span(slots_).subspan(block % (slots_.size() / ways) * ways, ways);
}

bool BlockCache::CopyIfKept(uint32_t block, std::string& bytes) {
  for (Slot& slot : SlotsOf(block)) {
    if (slot.block.load(kRelaxed) != block) continue;
    const bool is_still = slot.readers++ >= 0;
    const absl::Cleanup leave = [&slot] { --slot.readers; };
    if (!is_still || slot.block != block) return false;
    bytes = slot.bytes;
    const uint8_t credit = slot.credit.load(kRelaxed);
    if (credit < UINT8_MAX)
      slot.credit.store(std::min(credit + kCreditPerUse, UINT8_MAX), kRelaxed);
    return true;
  }
  return false;
}

void BlockCache::Offer(uint32_t block, std::string_view bytes) {
  const std::span<Slot> slots = SlotsOf(block);
  const auto holds_it = [block](const Slot& each) {
    return each.block.load(kRelaxed) == block;
  };
  if (slots.empty() || std::ranges::any_of(slots, holds_it)) return;
  Slot& slot = *std::ranges::min_element(
      slots, {}, [](const Slot& each) { return each.credit.load(kRelaxed); });
  if (slot.credit.load(kRelaxed) > 0) {
    for (Slot& each : slots)
      each.credit.store(each.credit.load(kRelaxed) * 3 / 4, kRelaxed);
    if (slot.credit.load(kRelaxed) > 0) return;
  }
  int no_readers = 0;
  if (!slot.readers.compare_exchange_strong(no_readers, Slot::kWriting)) return;
  const absl::Cleanup leave = [&slot] { slot.readers -= Slot::kWriting; };
  std::string& kept = slot.bytes;
  if (kept.capacity() < bytes.size() || kept.capacity() > 2 * bytes.size()) {
    const int64_t before = kept.empty() ? 0 : kept.capacity();
    if (std::ssize(bytes) - before > bytes_left_) return;
    std::string(bytes).swap(kept);
    bytes_left_ -= static_cast<int64_t>(kept.capacity()) - before;
  } else {
    kept = bytes;
  }
  slot.block.store(block, kRelaxed);
  slot.credit.store(1, kRelaxed);
}

}  // namespace urlsieve::db
