// The keys of a URL: the texts that a rule must have to match it.
#ifndef URLSIEVE_SCREEN_KEYS_H_
#define URLSIEVE_SCREEN_KEYS_H_

#include <compare>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "db/key_set.h"
#include "url/url.h"

namespace urlsieve::screen {

// How much of a URL a rule pins down. Compares by host, then path, then query.
struct Specificity {
  uint32_t host = 0;   // Bytes of a name, or bits of an address.
  uint32_t path = 0;   // Bytes.
  uint32_t query = 0;  // Bytes, with the '?'.

  auto operator<=>(const Specificity&) const = default;

  bool AtLeast(const Specificity& other) const {
    return host >= other.host && path >= other.path && query >= other.query;
  }
};

// A URL may have two paths (see url::Paths). These are sets of them.
enum PathSet : uint8_t {
  kResolvedPath = 1,
  kUnresolvedPath = 2,
  kEveryPath = 3
};

struct Key {
  std::string_view text;    // As the URL spells it.
  std::string_view folded;  // As the filter knows it.
  Specificity specificity;
  PathSet paths = kEveryPath;
  bool is_whole_host = false;
  bool skips_filter = false;  // See db::TopLevelNames.
};

// Strings whose buffers are used again after Clear().
class TextPool {
 public:
  std::string& Next() {
    if (used_ == strings_.size()) strings_.emplace_back();
    return strings_[used_++];
  }
  void Clear() { used_ = 0; }

 private:
  std::deque<std::string> strings_;
  size_t used_ = 0;
};

// Appends the keys that `set` may hold, going by their shapes. Their text is
// in `pool`. With no set, appends every key of a few hundred bytes or less.
void ListKeys(url::Url& url, const db::KeySet* set, TextPool& pool,
              std::vector<Key>& keys);

// The keys of a bit file: the host, its parents, and the host with its path.
std::vector<std::string> BitFileKeys(url::Url& url);

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_KEYS_H_
