#ifndef URLSIEVE_FILTER_BIT_ARRAY_H_
#define URLSIEVE_FILTER_BIT_ARRAY_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace urlsieve::filter_internal {

// Bit 0 is the top bit of byte 0. Zeros pad the array to whole 64-bit words.
class BitArray {
 public:
  static uint64_t PaddedBytes(uint64_t bits) { return (bits + 63) / 64 * 8; }

  // All zero.
  explicit BitArray(uint64_t bits)
      : BitArray(bits, std::string(PaddedBytes(bits), '\0'), 0) {}

  // Takes over the array that lies at `offset` in `storage`, with no copy.
  BitArray(uint64_t bits, std::string storage, size_t offset)
      : bits_(bits), storage_(std::move(storage)), offset_(offset) {}

  uint64_t size() const { return bits_; }
  char* data() { return storage_.data() + offset_; }
  const char* data() const { return storage_.data() + offset_; }
  std::string_view padded_bytes() const { return {data(), PaddedBytes(bits_)}; }

  // How many bits are set from `begin` up to `end`.
  uint64_t Count(uint64_t begin, uint64_t end) const;
  uint64_t Count() const { return Count(0, bits_); }

 private:
  uint64_t bits_;
  std::string storage_;
  size_t offset_;
};

// These take BitArray::data(), so that a loop can keep it in a register.
inline bool TestBit(const char* array, uint64_t position) {
  return (array[position / 8] >> (~position % 8)) & 1;
}

inline void SetBit(char* array, uint64_t position) {
  array[position / 8] |= static_cast<char>(0x80 >> (position % 8));
}

}  // namespace urlsieve::filter_internal

#endif  // URLSIEVE_FILTER_BIT_ARRAY_H_
