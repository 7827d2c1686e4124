#ifndef URLSIEVE_FEED_SAMPLE_H_
#define URLSIEVE_FEED_SAMPLE_H_

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "io/buffer.h"

namespace urlsieve::feed {

// The start of a text, by which its format is told.
struct Sample {
  // Leaves `text` unread. Fails if it is not text.
  static absl::StatusOr<Sample> Of(io::Buffer& text);

  // Whether over half of `lines` pass.
  template <typename Test>
  bool Mostly(Test passes) const {
    return 2 * std::ranges::count_if(lines, passes) > std::ssize(lines);
  }

  std::string head;  // Up to 64 KiB.
  std::string text;  // Up to 200 lines and the comments among them, all whole.
  std::vector<std::string> lines;  // Trimmed, with no blank one or comment.

  std::string file_name = {};  // Without its folder.
  std::string column = {};     // The user's choice, if any.
};

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_SAMPLE_H_
