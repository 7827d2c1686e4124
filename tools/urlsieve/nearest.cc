#include "nearest.h"

#include <algorithm>
#include <vector>

namespace urlsieve::cli {

size_t EditDistance(std::string_view a, std::string_view b) {
  a = a.substr(0, 64);
  b = b.substr(0, 64);
  std::vector distance(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      size_t& least = distance[i][j] = std::max(i, j);
      if (i == 0 || j == 0) continue;
      least =
          std::min({distance[i - 1][j] + 1, distance[i][j - 1] + 1,
                    distance[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        least = std::min(least, distance[i - 2][j - 2] + 1);
      }
    }
  }
  return distance[a.size()][b.size()];
}

std::string_view Nearest(std::string_view word,
                         std::span<const std::string_view> choices) {
  return std::ranges::min(choices, {}, [word](std::string_view choice) {
    return EditDistance(word, choice);
  });
}

}  // namespace urlsieve::cli
