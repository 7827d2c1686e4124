#ifndef URLSIEVE_EXTRACT_DECODED_H_
#define URLSIEVE_EXTRACT_DECODED_H_

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace urlsieve::extract {

// A decoder's output, and where in its input each byte came from.
class Decoded {
 public:
  std::string text;

  // Between two pins, each byte of `text` stands for `stride` of the input.
  void Reset(size_t source, size_t stride = 1) {
    text.clear();
    pins_.assign(1, {0, source});
    stride_ = stride;
  }

  // Says where the next byte of `text` comes from.
  void Pin(size_t source) { pins_.push_back({text.size(), source}); }

  // Appends and pins pieces of the input, given in order by `begin` and `end`.
  template <typename Pieces>
  void Join(std::string_view input, const Pieces& pieces) {
    // A copy of a fixed size needs no call, and suits the lines of mail.
    constexpr size_t kLine = 80;
    const size_t first_pin = pins_.size();
    pins_.resize(first_pin + pieces.size());
    const size_t before = text.size();
    const size_t most =
        before + pieces.back().end - pieces.front().begin + kLine;
    text.resize_and_overwrite(
        most, [=, pin = &pins_[first_pin]](char* out, size_t) mutable {
          size_t size = before;
          for (const auto [begin, end] : pieces) {
            *pin++ = {size, begin};
            if (end - begin <= kLine && begin + kLine <= input.size()) {
              std::memcpy(out + size, input.data() + begin, kLine);
            } else {
              std::memcpy(out + size, input.data() + begin, end - begin);
            }
            size += end - begin;
          }
          return size;
        });
  }

  size_t SourceOf(size_t at) const {
    const auto& pin = std::ranges::upper_bound(pins_, at, {}, &Offsets::at)[-1];
    return pin.source + (at - pin.at) * stride_;
  }

 private:
  struct Offsets {
    size_t at;
    size_t source;
  };

  std::vector<Offsets> pins_;
  size_t stride_ = 1;
};

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_DECODED_H_
