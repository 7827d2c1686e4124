#ifndef URLSIEVE_EXTRACT_BITMAP_H_
#define URLSIEVE_EXTRACT_BITMAP_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/bytes.h"

namespace urlsieve::extract {

// A bit for each byte of some input.
class Bitmap {
 public:
  // Returns the words, each of which the caller must write: byte 0 is the
  // lowest bit of word 0.
  uint64_t* Reset(size_t size) {
    size_ = size;
    if (words_.size() < size / 64 + 2) words_.resize(size / 64 + 2);
    return words_.data();
  }

  void Set(size_t at) { words_[at / 64] |= uint64_t{1} << (at % 64); }

  // The first such bit at or after `from`, or else the end.
  size_t NextSet(size_t from, size_t end) const {
    if (from >= end) return end;
    size_t word = from / 64;
    uint64_t bits = words_[word] & (~uint64_t{0} << (from % 64));
    while (bits == 0) {
      ++word;
      // Marks are often far apart.
      while ((word + 4) * 64 <= end &&
             (words_[word] | words_[word + 1] | words_[word + 2] |
              words_[word + 3]) == 0)
        word += 4;
      if (word * 64 >= end) return end;
      bits = words_[word];
    }
    return std::min(end, word * 64 + std::countr_zero(bits));
  }
  size_t NextSet(size_t from) const { return NextSet(from, size_); }
  size_t NextClear(size_t from) const {
    for (; from < size_; from += kBitsAtOnce) {
      const size_t count = std::countr_one(BitsFrom(from));
      if (count < kBitsAtOnce) return std::min(size_, from + count);
    }
    return size_;
  }

  bool AllIn(size_t begin, size_t end) const {
    for (; end - begin > kBitsAtOnce; begin += kBitsAtOnce) {
      if (~BitsFrom(begin) << (64 - kBitsAtOnce) != 0) return false;
    }
    return ~BitsFrom(begin) << (64 - (end - begin)) == 0;
  }
  bool AnyIn(size_t begin, size_t end) const {
    return NextSet(begin, end) < end;
  }

  // The start of the run of set bits that holds `at`.
  size_t RunStart(size_t at) const {
    size_t word = at / 64;
    uint64_t clear = ~words_[word] & ~(~uint64_t{0} << (at % 64));
    while (clear == 0 && word > 0) clear = ~words_[--word];
    return word * 64 + std::bit_width(clear);
  }

 private:
  static constexpr size_t kBitsAtOnce = 56;

  uint64_t BitsFrom(size_t at) const {
    return LoadFixed<uint64_t>(reinterpret_cast<const char*>(words_.data()) +
                               at / 8) >>
           (at % 8);
  }

  std::vector<uint64_t> words_;
  size_t size_ = 0;
};

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_BITMAP_H_
