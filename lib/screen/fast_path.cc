// No CPU can predict how deep a host goes or what the filter will say, so the
// batch loops have no branches on either: they write always, and advance by 0
// or 1.
#include "screen/fast_path.h"

#include <utility>

#include "base/words.h"
#include "screen/key_tails.h"
#include "urlsieve/url.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "screen/fast_path.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file once for each target.
#include <hwy/highway.h>

#include "url/quick_check-inl.h"

HWY_BEFORE_NAMESPACE();
namespace urlsieve::screen::HWY_NAMESPACE {
namespace {

namespace quick = url::HWY_NAMESPACE;

using Places = FastPath::Places;

constexpr size_t kBatchSize = FastPath::kBatchSize;
constexpr size_t kPrefetchDistance = 16;

HWY_INLINE uint64_t Bit(size_t index) { return uint64_t{1} << index; }

// A walk from the last two labels of a host towards the whole of it. It has no
// constructor, so that an array of them costs nothing to make.
struct Descent {
  // False if the URL is not for the fast path to judge.
  HWY_INLINE bool Start(const FastPath& fast_path, std::string_view url) {
    const url::QuickHost host = quick::FindHost(url, quick::ClassifyHost(url));
    if (!host.found() || host.numeric) [[unlikely]]
      return false;
    if (url.size() > kMaxUrlBytes ||
        fast_path.watched.top_level.MayContain(
            {url.data(), host.end}, host.end - host.last_label)) [[unlikely]] {
      return false;
    }
    *this = {host.labels ^ Bit(host.last_label),
             db::HostHash(),
             url.data() + host.end,
             static_cast<uint8_t>(host.end),
             static_cast<uint8_t>(host.tail),
             0};
    Step();
    return true;
  }

  // Takes one more label.
  HWY_INLINE void Step() {
    const size_t begin = quick::HighestBit(labels_left);
    labels_left ^= Bit(begin);
    const size_t name_size = end - begin;
    size = name_size;
    hash = hash.Then({host_end - name_size, name_size});
  }

  HWY_INLINE std::string_view name() const { return {host_end - size, size}; }

  uint64_t labels_left;  // Bit i is set if one starts at byte i of the URL.
  db::HostHash hash;
  const char* host_end;
  uint8_t end;   // Of the host, in the URL.
  uint8_t tail;  // Where the path or the query starts.
  uint8_t size;  // Of the name so far.
};

HWY_INLINE db::NameMarks Look(const FastPath& fast_path, db::HostHash name) {
  return fast_path.keys.hosts.Look(name, fast_path.watched.hosts.WordOf(name));
}

// Whether `tail` is canonical, and no rule and no watched path on `name` can
// cover it.
HWY_NOINLINE bool ClearsPath(const FastPath& fast_path, db::HostHash name,
                             size_t name_size, std::string_view tail) {
  const size_t path_size = quick::CanonicalLength<quick::Part::kPath>(tail);
  const std::string_view path = WithoutLastSlash(tail.substr(0, path_size));
  std::string_view rest = tail.substr(path_size);
  if (!rest.empty() && rest[0] != '?' && rest[0] != '#') return false;

  if (fast_path.watched.MayHave(name, path)) return false;
  const KeyGuide guide(&fast_path.keys);
  if (!guide.Has(name.paths_mark())) return true;
  bool clears = !guide.MayHaveAnchors(name);
  const auto get_query = [&]() HWY_ATTR -> std::string_view {
    if (!ConsumePrefix(rest, "?")) return {};
    const size_t size = quick::CanonicalLength<quick::Part::kQuery>(rest);
    clears &= size == rest.size() || rest[size] == '#';
    return rest.substr(0, size);
  };
  guide.ForEachTail(name, name_size, path, get_query, [&](const KeyTail& key) {
    clears &= !guide.MayHave(name, key);
  });
  return clears;
}

bool ClearsOne(const FastPath& fast_path, std::string_view url) {
  Descent descent;
  if (!descent.Start(fast_path, url)) return false;
  while (true) {
    const db::NameMarks marks = Look(fast_path, descent.hash);
    if (marks.is_key && fast_path.keys.filter->MayContain(descent.name()))
      return false;
    if (marks.has_paths && !ClearsPath(fast_path, descent.hash, descent.size,
                                       url.substr(descent.tail)))
      return false;
    if (!marks.has_subdomains || descent.labels_left == 0) return true;
    descent.Step();
  }
}

// Each stage is a loop of its own, so that the words of the host map arrive
// while other URLs are worked on.
class Batch {
 public:
  Batch(const FastPath& fast_path, std::span<const std::string_view> urls)
      : fast_path_(fast_path), urls_(urls) {}

  Places Sift(size_t count) {
    Start(count);
    count = DropUnmarked(count);
    while (count > 0) count = Follow(count);
    return left_;
  }

 private:
  HWY_NOINLINE void Start(size_t count) {
    const FastPath& fast_path = fast_path_;
    const std::string_view* url = urls_.data();
    const std::string_view* const last_with_ahead =
        url + urls_.size() - std::min(urls_.size(), kPrefetchDistance);
    for (Descent& descent : std::span(descents_, count)) {
      if (url < last_with_ahead) {
        __builtin_prefetch(url[kPrefetchDistance].data());
        __builtin_prefetch(url[kPrefetchDistance].data() + 63);
      }
      if (!descent.Start(fast_path, *url++)) [[unlikely]] {
        left_[&descent - descents_] = true;
        descent = {};
      }
      fast_path.keys.hosts.Prefetch(descent.hash);
    }
  }

  // This and the next return how many places they leave in `walking_`.
  HWY_NOINLINE size_t DropUnmarked(size_t count) {
    const FastPath& fast_path = fast_path_;
    size_t kept = 0;
    for (size_t i = 0; i < count; ++i) {
      const auto [is_key, has_paths, has_subdomains] =
          Look(fast_path, descents_[i].hash);
      walking_[kept] = i;
      kept += is_key | has_paths | has_subdomains;
    }
    return kept;
  }

  HWY_NOINLINE size_t Follow(size_t count) {
    const FastPath& fast_path = fast_path_;
    uint16_t keys[kBatchSize];
    uint16_t paths[kBatchSize];
    size_t kept = 0;
    size_t key_count = 0;
    size_t path_count = 0;
    for (const size_t i : std::span(walking_, count)) {
      const auto [is_key, has_paths, has_subdomains] =
          Look(fast_path, descents_[i].hash);
      walking_[kept] = keys[key_count] = paths[path_count] = i;
      kept += has_subdomains & (descents_[i].labels_left != 0);
      key_count += is_key;
      path_count += has_paths;
    }
    if (key_count > 0) AskFilter({keys, key_count});
    for (const size_t i : std::span(paths, path_count)) {
      if (!ClearsPath(fast_path, descents_[i].hash, descents_[i].size,
                      urls_[i].substr(descents_[i].tail)))
        left_[i] = true;
    }
    for (const size_t i : std::span(walking_, kept)) {
      descents_[i].Step();
      fast_path.keys.hosts.Prefetch(descents_[i].hash);
    }
    return kept;
  }

  HWY_INLINE void AskFilter(std::span<const uint16_t> places) {
    // Leaves them unset: clearing would cost a small batch dearly.
    union Names {
      Names() {}
      std::string_view all[kBatchSize];
    } names;
    for (size_t i = 0; i < places.size(); ++i)
      names.all[i] = descents_[places[i]].name();
    bool passed[kBatchSize];
    fast_path_.keys.filter->MayContainBatch({names.all, places.size()},
                                            {passed, places.size()});
    for (size_t i = 0; i < places.size(); ++i) {
      if (passed[i]) left_[places[i]] = true;
    }
  }

  const FastPath& fast_path_;
  std::span<const std::string_view> urls_;
  Places left_;
  Descent descents_[kBatchSize];
  uint16_t walking_[kBatchSize];
};

Places SiftMany(const FastPath& fast_path,
                std::span<const std::string_view> urls, size_t count) {
  return Batch(fast_path, urls).Sift(count);
}

}  // namespace
}  // namespace urlsieve::screen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace urlsieve::screen {

HWY_EXPORT(ClearsOne);
HWY_EXPORT(SiftMany);

FastPath::FastPath(const db::KeySet& keys_in, WatchList watched_in)
    : keys(keys_in), watched(std::move(watched_in)) {
  for (const auto& [name, is_key] : keys.top_level) watched.top_level.Add(name);
  // The first call has Highway choose its target.
  HWY_DYNAMIC_DISPATCH(ClearsOne)(*this, "");
  clears_one = HWY_DYNAMIC_DISPATCH(ClearsOne);
}

FastPath::Places FastPath::Sift(std::span<const std::string_view> urls,
                                size_t count) const {
  return HWY_DYNAMIC_DISPATCH(SiftMany)(*this, urls, count);
}

}  // namespace urlsieve::screen
#endif  // HWY_ONCE
