#include "rule/string_search.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

#include "base/bytes.h"

namespace urlsieve::rule {
namespace {

constexpr size_t kWindowSize = 8;
constexpr uint64_t kFold = 0x2020202020202020;  // Makes letters lower case.
constexpr size_t kSlotsPerItem = 8;

uint64_t Load(std::string_view text) {
  uint64_t bytes = 0;
  std::memcpy(&bytes, text.data(), std::min(text.size(), kWindowSize));
  return bytes | kFold;
}

uint32_t SlotOf(uint32_t start, int shift) {
  return start * 0x9E3779B1 >> shift;
}

uint32_t BitOf(uint64_t bytes) { return uint32_t{1} << (bytes >> 32) % 32; }

}  // namespace

StringSearch::StringSearch(const std::vector<Item>& items) {
  if (items.empty()) return;
  table_.resize(
      std::bit_ceil(std::max<size_t>(items.size() * kSlotsPerItem, 1024)));
  shift_ = 32 - std::countr_zero(table_.size());
  for (const Item& item : items) Add(item);
}

void StringSearch::Add(const Item& item) {
  // Of the windows that fit, take the one whose start the fewest others have.
  const size_t size = std::min(item.text.size(), kWindowSize);
  const auto sharers = [this](uint64_t bytes) {
    const auto found = by_start_.find(static_cast<uint32_t>(bytes));
    return found == by_start_.end() ? 0 : found->second.size();
  };
  const std::string_view text = item.text;
  uint64_t bytes = Load(text.substr(text.size() - size));
  for (size_t at = text.size() - size; at-- > 0;) {
    const uint64_t other = Load(text.substr(at));
    if (sharers(other) < sharers(bytes)) bytes = other;
  }
  const uint64_t mask = UINT64_MAX >> 8 * (kWindowSize - size);
  table_[SlotOf(bytes, shift_)] |=
      size > kLeastSize ? BitOf(bytes) : UINT32_MAX;

  auto& alike = by_start_[static_cast<uint32_t>(bytes)];
  for (const uint32_t index : alike) {
    Window& window = windows_[index];
    if (window.bytes == (bytes & mask)) return window.ids.push_back(item.id);
  }
  alike.push_back(windows_.size());
  windows_.push_back({bytes & mask, mask, {item.id}});
}

void StringSearch::NoteWindowsAt(uint64_t bytes,
                                 std::vector<uint32_t>& windows) const {
  const auto alike = by_start_.find(static_cast<uint32_t>(bytes));
  if (alike == by_start_.end()) return;
  for (const uint32_t index : alike->second) {
    const Window& window = windows_[index];
    if ((bytes & window.mask) == window.bytes) windows.push_back(index);
  }
}

void StringSearch::Find(std::string_view text,
                        std::vector<uint32_t>& ids) const {
  ids.clear();
  if (table_.empty() || text.size() < kLeastSize) return;
  const uint32_t* const table = table_.data();
  const int shift = shift_;
  const auto try_place = [&](uint64_t bytes) {
    if ((table[SlotOf(bytes, shift)] & BitOf(bytes)) != 0) [[unlikely]] {
      NoteWindowsAt(bytes, ids);
    }
  };
  size_t at = 0;
  for (; at + kWindowSize <= text.size(); ++at) {
    try_place(LoadFixed<uint64_t>(text.data() + at) | kFold);
  }
  for (; at + kLeastSize <= text.size(); ++at) try_place(Load(text.substr(at)));
  if (ids.empty()) return;

  const auto make_distinct = [&ids] {
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
  };
  make_distinct();
  const size_t windows = ids.size();
  for (size_t i = 0; i < windows; ++i) {
    const std::vector<uint32_t>& more = windows_[ids[i]].ids;
    ids.insert(ids.end(), more.begin(), more.end());
  }
  ids.erase(ids.begin(), ids.begin() + windows);
  make_distinct();
}

size_t StringSearch::memory_bytes() const {
  return std::span(table_).size_bytes() + 2 * std::span(windows_).size_bytes();
}

}  // namespace urlsieve::rule
