// The markers with which reports keep a link from being followed.
#ifndef URLSIEVE_EXTRACT_DEFANG_H_
#define URLSIEVE_EXTRACT_DEFANG_H_

#include <string>
#include <string_view>

#include "absl/strings/match.h"
#include "base/strings.h"

namespace urlsieve::extract {

struct Marker {
  std::string_view text;
  std::string_view meaning;
};

inline constexpr Marker kMarkers[] = {
    {"[.]", "."},   {"(.)", "."}, {"[dot]", "."},
    {"(dot)", "."}, {"[:]", ":"}, {"[://]", "://"},
};

// The marker that `text` starts with, or null.
inline const Marker* MarkerAt(std::string_view text) {
  if (!text.starts_with('[') && !text.starts_with('(')) return nullptr;
  for (const Marker& marker : kMarkers) {
    if (absl::StartsWithIgnoreCase(ToAbsl(text), ToAbsl(marker.text))) {
      return &marker;
    }
  }
  return nullptr;
}

inline void AppendRefanged(std::string_view text, std::string& out) {
  while (!text.empty()) {
    const Marker* marker = MarkerAt(text);
    out += marker != nullptr ? marker->meaning : text.substr(0, 1);
    text.remove_prefix(marker != nullptr ? marker->text.size() : 1);
  }
}

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_DEFANG_H_
