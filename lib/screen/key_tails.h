// Where the keys on one name can end in a URL's path and query.
#ifndef URLSIEVE_SCREEN_KEY_TAILS_H_
#define URLSIEVE_SCREEN_KEY_TAILS_H_

#include <algorithm>
#include <optional>
#include <string_view>

#include "db/key_set.h"

namespace urlsieve::screen {

inline std::string_view WithoutLastSlash(std::string_view path) {
  return path.substr(0, path.size() - (path.ends_with('/') ? 1 : 0));
}

// What follows the name in a key.
struct KeyTail {
  size_t size() const { return path.size() + (query ? 1 + query->size() : 0); }

  std::string_view path;
  std::optional<std::string_view> query = {};
};

// Says which keys are worth a look. With no set, all of a few hundred bytes or
// less are.
class KeyGuide {
 public:
  explicit KeyGuide(const db::KeySet* set) : set_(set) {}

  size_t longest_key() const {
    return set_ != nullptr ? set_->longest_key : 512;
  }
  bool Has(db::Mark mark) const {
    return set_ == nullptr || set_->hosts.Has(mark);
  }
  db::NameMarks Look(db::HostHash name) const {
    return set_ == nullptr ? db::NameMarks{true, true, true}
                           : set_->hosts.Look(name);
  }
  bool MayHaveAnchors(db::HostHash name) const {
    return set_ != nullptr && set_->has_patterns &&
           set_->hosts.MayHaveAnchors(name);
  }
  bool MayHave(db::HostHash name, const KeyTail& tail) const {
    return set_ == nullptr ||
           set_->hosts.MayHaveTail(name, tail.path, tail.query.value_or(""));
  }

  // Visits each tail that ends with a segment or a parameter, and has the size
  // of some key on `name`. `path` has no slash at its end. `get_query` is
  // called only if a key may have one.
  template <typename GetQuery, typename Visit>
  void ForEachTail(db::HostHash name, size_t name_size, std::string_view path,
                   const GetQuery& get_query, const Visit& visit) const {
    if (set_ != nullptr &&
        !set_->hosts.MayHaveSegment(name, db::FirstSegment(path)))
      return;
    // False once keys have grown longer than any rule.
    const auto offer = [&](const KeyTail& tail) {
      const size_t size = name_size + tail.size();
      if (size > longest_key()) return false;
      if (Has(name.size_mark(size))) visit(tail);
      return true;
    };
    for (size_t end = 0; end < path.size();) {
      end = std::min(path.find('/', end + 1), path.size());
      if (!offer({path.substr(0, end)})) return;
    }
    if (!Has(name.query_mark(path.size()))) return;
    const std::string_view query = get_query();
    for (size_t end = 0;
         offer({path, query.substr(0, end)}) && end < query.size();) {
      end = std::min(query.find('&', end + 1), query.size());
    }
  }

 private:
  const db::KeySet* set_;
};

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_KEY_TAILS_H_
