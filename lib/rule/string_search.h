#ifndef URLSIEVE_RULE_STRING_SEARCH_H_
#define URLSIEVE_RULE_STRING_SEARCH_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"

namespace urlsieve::rule {

// Finds which of many strings a text may hold, at a cost that hardly grows with
// their number. Each string is known by a window of four to eight bytes, in a
// table that is asked about every place in the text. Letter case is ignored.
class StringSearch {
 public:
  static constexpr size_t kLeastSize = 4;

  struct Item {
    std::string text;  // Of kLeastSize bytes or more.
    uint32_t id;
  };

  StringSearch() = default;
  explicit StringSearch(const std::vector<Item>& items);

  // Sets `ids` to those of all strings in `text` and perhaps of a few others,
  // in order and each once.
  void Find(std::string_view text, std::vector<uint32_t>& ids) const;

  size_t memory_bytes() const;

 private:
  // The strings that are known by one window.
  struct Window {
    uint64_t bytes;
    uint64_t mask;  // Of those bytes that it has.
    std::vector<uint32_t> ids;
  };

  void Add(const Item& item);
  void NoteWindowsAt(uint64_t bytes, std::vector<uint32_t>& windows) const;

  // By a hash of four bytes: a bit for each hash of the bytes that may follow.
  std::vector<uint32_t> table_;
  int shift_ = 0;
  std::vector<Window> windows_;
  absl::flat_hash_map<uint32_t, absl::InlinedVector<uint32_t, 2>> by_start_;
};

}  // namespace urlsieve::rule

#endif  // URLSIEVE_RULE_STRING_SEARCH_H_
