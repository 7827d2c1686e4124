// Searches that are far faster than std::string_view::find in long text.
#ifndef URLSIEVE_BASE_SEARCH_H_
#define URLSIEVE_BASE_SEARCH_H_

#include <cstring>
#include <string_view>

namespace urlsieve {

inline size_t FindPart(std::string_view text, std::string_view part,
                       size_t from = 0) {
  if (from >= text.size()) return text.npos;
  const void* const found =
      memmem(&text[from], text.size() - from, part.data(), part.size());
  return found == nullptr ? text.npos
                          : static_cast<const char*>(found) - text.data();
}

inline bool HasPart(std::string_view text, std::string_view part) {
  return FindPart(text, part) != text.npos;
}

}  // namespace urlsieve

#endif  // URLSIEVE_BASE_SEARCH_H_
