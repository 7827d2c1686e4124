#ifndef URLSIEVE_IO_LINE_READER_H_
#define URLSIEVE_IO_LINE_READER_H_

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "io/buffer.h"
#include "urlsieve/url.h"

namespace urlsieve::io {

// Splits a text into lines, in constant memory: a line longer than
// kMaxUrlBytes is cut to one byte more than that.
class LineReader {
 public:
  // LF and CR LF always end a line.
  explicit LineReader(Buffer& text, bool lone_cr_ends_line = true)
      : text_(text), lone_cr_ends_line_(lone_cr_ends_line) {}

  void set_lone_cr_ends_line(bool ends) { lone_cr_ends_line_ = ends; }

  // The next line, if it has been read already. Earlier lines stay valid.
  bool NextAtHand(std::string_view& line) {
    if (skipping_ != Skip::kNothing && !FinishSkipping()) return false;
    const std::string_view data = text_.data();
    const size_t end = FindLineEnd();
    size_t size = end;
    if (end < data.size()) {
      if (data[end] == '\r') skipping_ = Skip::kLineFeed;
      if (end > 0 && data[end - 1] == '\r') --size;
    } else if (end > kMaxUrlBytes + 1) {
      skipping_ = Skip::kRestOfLine;
    } else if (end == 0 || !text_.at_end() || !text_.status().ok()) {
      return false;
    }
    line = {data.data(), std::min(size, kMaxUrlBytes + 1)};
    text_.Consume(std::min(end + 1, data.size()));
    ++number_;
    return true;
  }

  // The next line, reading if need be. Earlier lines may be gone.
  bool Next(std::string_view& line) {
    while (!NextAtHand(line)) {
      if (!text_.Fill()) return NextAtHand(line);
    }
    return true;
  }

  // Up to `size` bytes after the last line, which may then be gone.
  std::string_view Ahead(size_t size) {
    while (skipping_ != Skip::kNothing && !FinishSkipping() && text_.Fill()) {
    }
    // Reading well ahead keeps the next calls from moving bytes again.
    if (text_.data().size() < size) text_.Peek(2 * size);
    return text_.data().substr(0, size);
  }

  // Whether the last line was the text's last, and had no line end.
  bool lacks_line_end() const { return text_.ends_mid_line(); }

  uint64_t number() const { return number_; }  // Of the last line, from 1.
  const absl::Status& status() const { return text_.status(); }

 private:
  enum class Skip : uint8_t { kNothing, kLineFeed, kRestOfLine };

  // Where the next `byte` is in the data, or the data's size. No stretch is
  // searched twice, so a byte that the text lacks costs next to nothing.
  size_t Find(char byte, uint64_t& searched_to) const {
    const std::string_view data = text_.data();
    size_t at = std::max(searched_to, text_.offset()) - text_.offset();
    if (at < data.size()) at = std::min(data.find(byte, at), data.size());
    searched_to = text_.offset() + at;
    return at;
  }

  size_t FindLineEnd() {
    const size_t lf = Find('\n', next_lf_);
    return lone_cr_ends_line_ ? std::min(lf, Find('\r', next_cr_)) : lf;
  }

  // False if it takes more data.
  bool FinishSkipping() {
    if (skipping_ == Skip::kRestOfLine) {
      text_.Consume(FindLineEnd());
      if (text_.data().empty()) return false;
      skipping_ = text_.data()[0] == '\r' ? Skip::kLineFeed : Skip::kNothing;
      text_.Consume(1);
    }
    if (skipping_ == Skip::kLineFeed) {
      if (text_.data().empty()) return false;
      if (text_.data()[0] == '\n') text_.Consume(1);
      skipping_ = Skip::kNothing;
    }
    return true;
  }

  Buffer& text_;
  bool lone_cr_ends_line_;
  Skip skipping_ = Skip::kNothing;
  uint64_t next_lf_ = 0;
  uint64_t next_cr_ = 0;
  uint64_t number_ = 0;
};

}  // namespace urlsieve::io

#endif  // URLSIEVE_IO_LINE_READER_H_
