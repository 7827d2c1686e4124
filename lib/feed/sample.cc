#include "feed/sample.h"

#include "base/status.h"
#include "base/words.h"

namespace urlsieve::feed {

absl::StatusOr<Sample> Sample::Of(io::Buffer& text) {
  constexpr size_t kBytes = size_t{64} << 10;
  constexpr size_t kLines = 200;
  std::string_view head = text.Peek(kBytes + 1);
  URLSIEVE_TRY(text.status());
  const bool whole = head.size() <= kBytes;
  head = head.substr(0, kBytes);

  // A tenth of random bytes are control characters, and half of UTF-16's.
  const size_t controls = std::ranges::count_if(
      head, [](unsigned char c) { return c < ' ' && (c < '\t' || c > '\r'); });
  if (controls >= 8 && 20 * controls > head.size()) {
    return absl::InvalidArgumentError(
        "is not text; if it is UTF-16 with no byte-order mark, give --encoding "
        "UTF-16LE");
  }

  static constexpr ByteSet kLineEnds("\r\n");
  Sample sample;
  size_t size = 0;
  for (size_t counted = 0; counted < kLines && size < head.size();) {
    const std::string_view rest = head.substr(size);
    const size_t end = kLineEnds.Find(rest);
    if (end == rest.size() && !whole && size > 0) break;
    size += end + 1;
    const std::string_view line = Trim(rest.substr(0, end));
    if (line.empty() || IsComment(line)) continue;
    sample.lines.emplace_back(line);
    counted += line[0] == '!' ? 0 : 1;
  }
  sample.head = head;
  sample.text = head.substr(0, size);
  return sample;
}

}  // namespace urlsieve::feed
