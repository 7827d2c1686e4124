#ifndef URLSIEVE_TOOLS_STRING_LIST_H_
#define URLSIEVE_TOOLS_STRING_LIST_H_

#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

namespace urlsieve::cli {

// Keeps copies of rows, for work that needs them all at once or more than once.
class StringList {
 public:
  void Append(std::span<const std::string_view> rows) {
    for (const std::string_view row : rows) {
      char* const copy = static_cast<char*>(text_.allocate(row.size(), 1));
      views_.emplace_back(copy, row.copy(copy, row.size()));
    }
  }

  std::span<std::string_view> views() { return views_; }

 private:
  std::pmr::monotonic_buffer_resource text_;
  std::vector<std::string_view> views_;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_STRING_LIST_H_
