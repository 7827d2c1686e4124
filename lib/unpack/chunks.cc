#include "unpack/chunks.h"

#include <utility>

#include "urlsieve/status_macros.h"

namespace urlsieve::unpack {

class Chunks::Rest : public io::Source {
 public:
  explicit Rest(Chunks& chunks) : chunks_(chunks), first_(chunks.chunk_) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    size_t size = first_.copy(out.data(), out.size());
    first_.remove_prefix(size);
    if (size == 0) size = chunks_.Read(out);
    if (size == 0) URLSIEVE_TRY(chunks_.status_);
    return size;
  }

 private:
  Chunks& chunks_;
  std::string_view first_;
};

Chunks::Chunks(io::Source& source, Origin origin, Budget& budget, char* space)
    : source_(source), origin_(origin), budget_(budget), space_(space) {
  Advance();
}

size_t Chunks::Read(std::span<char> out) {
  size_t filled = 0;
  while (!is_last_ && filled < out.size()) {
    const absl::StatusOr<size_t> size = source_.Read(out.subspan(filled));
    status_ = size.status();
    is_last_ = size.value_or(0) == 0;
    filled += size.value_or(0);
  }
  if (origin_ == Origin::kInput) {
    budget_.AddInput(filled);
  } else if (!budget_.SpendBytes(filled).ok() &&
             !std::exchange(is_last_, true)) {
    status_ = budget_.status();
  }
  return filled;
}

bool Chunks::Advance() {
  if (is_last_) return false;
  char* const other = space_ + (chunk_.data() == space_ ? kSize : 0);
  previous_ = std::exchange(chunk_, {other, Read({other, kSize})});
  return true;
}

absl::Status Chunks::HoldAll(Held& held) {
  do {
    URLSIEVE_TRY(held.Append(chunk_));
  } while (Advance());
  return absl::OkStatus();
}

std::unique_ptr<io::Buffer> Chunks::AsBuffer() {
  return std::make_unique<io::Buffer>(std::make_unique<Rest>(*this));
}

}  // namespace urlsieve::unpack
