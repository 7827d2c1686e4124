#ifndef URLSIEVE_UNPACK_CHUNKS_H_
#define URLSIEVE_UNPACK_CHUNKS_H_

#include <memory>
#include <span>
#include <string_view>

#include "absl/status/status.h"
#include "io/buffer.h"
#include "unpack/budget.h"

namespace urlsieve::unpack {

// Reads a part in chunks, and counts its bytes against the budget. A failure
// looks like the end, and stays in status().
class Chunks {
 public:
  static constexpr size_t kSize = size_t{256} << 10;

  enum class Origin : uint8_t { kInput, kUnpacked };

  // Reads the first chunk. `space` has room for two.
  Chunks(io::Source& source, Origin origin, Budget& budget, char* space);

  // Returns false at the end.
  bool Advance();
  std::string_view chunk() const { return chunk_; }
  std::string_view previous() const { return previous_; }

  bool is_last() const { return is_last_; }
  const absl::Status& status() const { return status_; }

  // Appends the present chunk and the rest. If it fails, chunk() is the first
  // that did not fit.
  absl::Status HoldAll(Held& held);

  // Gives the present chunk, which stays as it is, and then the rest.
  std::unique_ptr<io::Buffer> AsBuffer();

 private:
  class Rest;

  size_t Read(std::span<char> out);

  io::Source& source_;
  const Origin origin_;
  Budget& budget_;
  char* const space_;
  std::string_view chunk_;
  std::string_view previous_;
  bool is_last_ = false;
  absl::Status status_;
};

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_CHUNKS_H_
