#include "screen/recent_hosts.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "urlsieve/url.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "screen/recent_hosts.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file once for each target.
#include <hwy/highway.h>

#include "url/quick_check-inl.h"

HWY_BEFORE_NAMESPACE();
namespace urlsieve::screen::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Key = RecentHosts::Key;
using Table = RecentHosts::Table;
using KeyTag = hn::CappedTag<uint8_t, sizeof(Key)>;

constexpr size_t kSchemeSize = 8;
constexpr size_t kPrefetchDistance = 48;

// The vector at `at` of a URL, with zeros past its end.
HWY_INLINE hn::Vec<KeyTag> LoadPadded(std::string_view url, size_t at) {
  const KeyTag d;
  const auto* bytes = reinterpret_cast<const uint8_t*>(url.data());
  if (url.size() >= sizeof(Key)) [[likely]] {
    return hn::LoadU(d, bytes + at);
  }
#if HWY_MAX_BYTES == 64 && !HWY_MEM_OPS_MIGHT_FAULT
  return hn::MaskedLoad(hn::FirstN(d, url.size()), d, bytes);
#else
  Key padded{};
  std::copy_n(bytes, url.size(), padded.bytes.data());
  return hn::Load(d, &padded.bytes[at]);
#endif
}

HWY_INLINE void MakeKey(std::string_view url, Key& key) {
  const KeyTag d;
  const auto slash = hn::Set(d, '/');
  uint64_t slashes = 0;
  for (size_t at = 0; at < sizeof key; at += hn::Lanes(d)) {
    const auto bytes = LoadPadded(url, at);
    hn::Store(bytes, d, &key.bytes[at]);
    slashes |= url::HWY_NAMESPACE::ToBits(d, hn::Eq(bytes, slash)) << at;
  }
  const size_t end =
      std::countr_zero(slashes >> kSchemeSize << kSchemeSize |
                       uint64_t{1} << std::min(url.size(), sizeof key));
  for (size_t at = 0; at < sizeof key; at += hn::Lanes(d)) {
    const auto kept = hn::FirstN(d, end - std::min(at, end));
    hn::Store(hn::IfThenElse(kept, hn::Load(d, &key.bytes[at]), slash), d,
              &key.bytes[at]);
  }
}

HWY_INLINE size_t PlaceOf(const Key& key) {
  uint64_t words[4];
  std::memcpy(words, &key, sizeof key);
  const uint64_t mixed = (words[0] + words[3]) * 0x9E3779B97F4A7C15 +
                         words[1] * 0xD1B54A32D192ED03 +
                         words[2] * 0xAEF17502108EF2D9;
  return mixed >> (64 - RecentHosts::kPlaceBits);
}

HWY_INLINE bool Holds(const Table& table, std::string_view url,
                      const Key& key) {
  const KeyTag d;
  const Key& kept = table[PlaceOf(key)];
  bool holds = url.size() <= kMaxUrlBytes;
  for (size_t at = 0; at < sizeof key; at += hn::Lanes(d)) {
    holds &= hn::AllTrue(
        d, hn::Eq(hn::Load(d, &key.bytes[at]), hn::Load(d, &kept.bytes[at])));
  }
  return holds;
}

bool ClearsOne(const Table& table, std::string_view url) {
  Key key;
  MakeKey(url, key);
  return Holds(table, url, key);
}

size_t SiftMany(const Table& table, std::span<const std::string_view> urls,
                size_t count, uint16_t* __restrict left) {
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    if (i + kPrefetchDistance < urls.size()) {
      const std::string_view ahead = urls[i + kPrefetchDistance];
      __builtin_prefetch(ahead.data());
      __builtin_prefetch(
          ahead.data() + (ahead.size() < sizeof(Key) ? 0 : sizeof(Key) - 1), 0,
          0);
    }
    Key key;
    MakeKey(urls[i], key);
    left[kept] = i;
    kept += !Holds(table, urls[i], key);
  }
  return kept;
}

void KeepMany(Table& table, const std::string_view* urls,
              std::span<const uint16_t> places) {
  for (const size_t i : places) {
    Key key;
    MakeKey(urls[i], key);
    // Otherwise the host may go on past the key.
    if (key.bytes.back() == '/') table[PlaceOf(key)] = key;
  }
}

}  // namespace
}  // namespace urlsieve::screen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace urlsieve::screen {

HWY_EXPORT(ClearsOne);
HWY_EXPORT(SiftMany);
HWY_EXPORT(KeepMany);

RecentHosts::RecentHosts() {
  Key impossible{};  // No key has other bytes after such a slash.
  impossible.bytes[HWY_NAMESPACE::kSchemeSize] = '/';
  table_.fill(impossible);
}

bool RecentHosts::Clears(std::string_view url) const {
  return HWY_DYNAMIC_DISPATCH(ClearsOne)(table_, url);
}

size_t RecentHosts::Sift(std::span<const std::string_view> urls, size_t count,
                         uint16_t* left) const {
  return HWY_DYNAMIC_DISPATCH(SiftMany)(table_, urls, count, left);
}

void RecentHosts::Keep(const std::string_view* urls,
                       std::span<const uint16_t> places) {
  HWY_DYNAMIC_DISPATCH(KeepMany)(table_, urls, places);
}

}  // namespace urlsieve::screen
#endif  // HWY_ONCE
