// The keys of a URL: the texts by which the rules that cover it are found.
#ifndef URLSIEVE_SCREEN_KEYS_H_
#define URLSIEVE_SCREEN_KEYS_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "db/key_set.h"
#include "url/url.h"

namespace urlsieve::screen {

struct Key {
  std::string_view text;    // As the URL spells it.
  std::string_view folded;  // As the filter knows it.
  // Whether it may be in the set, where that is known without the filter.
  std::optional<bool> passes = {};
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
