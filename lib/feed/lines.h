#ifndef URLSIEVE_FEED_LINES_H_
#define URLSIEVE_FEED_LINES_H_

#include <string_view>

#include "base/words.h"
#include "feed/format.h"
#include "feed/reasons.h"
#include "io/line_reader.h"

namespace urlsieve::feed {

enum class Comments : bool { kDrop, kKeep };

// Gives `read` each line that is not blank, trimmed, with the sink at it. It
// returns false for one that its grammar does not have. Such a line is skipped,
// unless the text ends inside it.
template <typename Read>
absl::Status ReadLines(Feed& feed, Read read,
                       Comments comments = Comments::kDrop) {
  io::LineReader lines(feed.text);
  for (std::string_view raw; !feed.sink.failed() && lines.Next(raw);) {
    const std::string_view line = Trim(raw);
    if (line.empty() || (comments == Comments::kDrop && IsComment(line))) {
      continue;
    }
    feed.sink.At(lines.number(), line);
    if (raw.size() > kMaxUrlBytes) {
      feed.sink.Skip(kLineTooLong);
    } else if (!read(line)) {
      if (lines.lacks_line_end()) return CutShort(lines.number());
      feed.sink.Skip(WhyNoEntry(line));
    }
  }
  return feed.text.status();
}

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_LINES_H_
