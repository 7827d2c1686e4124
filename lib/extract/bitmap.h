#ifndef URLSIEVE_EXTRACT_BITMAP_H_
#define URLSIEVE_EXTRACT_BITMAP_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace urlsieve::extract {

// A bit for each byte of some input.
class Bitmap {
 public:
  // Returns the words, each of which the caller must write: byte 0 is the
  // lowest bit of word 0.
  uint64_t* Reset(size_t size) {
    size_ = size;
    if (words_.size() <= size / 64) words_.resize(size / 64 + 1);
    return words_.data();
  }

  void Set(size_t at) { words_[at / 64] |= uint64_t{1} << (at % 64); }

  // The first such bit at or after `from`, or the size.
  size_t NextSet(size_t from) const { return Next(from, 0); }
  size_t NextClear(size_t from) const { return Next(from, ~uint64_t{0}); }

  // The start of the run of set bits that holds `at`.
  size_t RunStart(size_t at) const {
    size_t word = at / 64;
    uint64_t clear = ~words_[word] & ~(~uint64_t{0} << (at % 64));
    while (clear == 0 && word > 0) clear = ~words_[--word];
    return word * 64 + std::bit_width(clear);
  }

 private:
  size_t Next(size_t from, uint64_t flip) const {
    if (from >= size_) return size_;
    size_t word = from / 64;
    uint64_t bits = (words_[word] ^ flip) & (~uint64_t{0} << (from % 64));
    while (bits == 0) {
      if (++word * 64 >= size_) return size_;
      bits = words_[word] ^ flip;
    }
    return std::min(size_, word * 64 + std::countr_zero(bits));
  }

  std::vector<uint64_t> words_;
  size_t size_ = 0;
};

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_BITMAP_H_
