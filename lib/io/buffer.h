#ifndef URLSIEVE_IO_BUFFER_H_
#define URLSIEVE_IO_BUFFER_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/internal.h"

namespace urlsieve::io {

// Bytes that can be read once, in order.
class URLSIEVE_INTERNAL Source {
 public:
  virtual ~Source() = default;

  // Gives what is ready, waiting only if nothing is. Zero means the end.
  virtual absl::StatusOr<size_t> Read(std::span<char> out) = 0;

  // How many bytes are sure to come.
  virtual uint64_t known_size() const { return 0; }
};

// "-" is standard input. Errors leave it to the caller to name the file.
absl::StatusOr<std::unique_ptr<Source>> OpenSource(const std::string& path);

// `bytes` must outlive the source.
URLSIEVE_INTERNAL std::unique_ptr<Source> MemorySource(std::string_view bytes);

// What messages call the file at `path`.
std::string SourceName(const std::string& path);

// A window on a source. A failure looks like the end, and stays in status().
class URLSIEVE_INTERNAL Buffer {
 public:
  explicit Buffer(std::unique_ptr<Source> source);

  // The bytes read and not yet consumed. They stay put until the next Fill().
  std::string_view data() const { return {bytes_.get() + begin_, size_}; }
  void Consume(size_t size) {
    begin_ += size;
    size_ -= size;
    offset_ += size;
  }

  // Reads once more, making room if need be. False at the end.
  bool Fill();

  // Fills until data() holds `size` bytes or all that there are.
  std::string_view Peek(size_t size);

  uint64_t offset() const { return offset_; }  // Of data() in the source.
  bool at_end() const { return at_end_; }
  // Whether the last byte read, if any, is CR or LF.
  bool ends_with_line_end() const { return ends_with_line_end_; }
  // Whether all has been consumed, and it had no line end after it.
  bool ends_mid_line() const {
    return at_end_ && size_ == 0 && !ends_with_line_end_;
  }
  const absl::Status& status() const { return status_; }

 private:
  std::unique_ptr<Source> source_;
  size_t capacity_ = size_t{128} << 10;
  std::unique_ptr<char[]> bytes_;
  size_t begin_ = 0;
  size_t size_ = 0;
  uint64_t offset_ = 0;
  bool at_end_ = false;
  bool ends_with_line_end_ = true;
  absl::Status status_;
};

}  // namespace urlsieve::io

#endif  // URLSIEVE_IO_BUFFER_H_
