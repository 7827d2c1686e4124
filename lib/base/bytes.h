// Little-endian numbers and strings in stored files.
#ifndef URLSIEVE_BASE_BYTES_H_
#define URLSIEVE_BASE_BYTES_H_

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace urlsieve {

static_assert(std::endian::native == std::endian::little);

template <typename T>
T LoadFixed(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

// Has the top bit of each of eight bytes that is `wanted`, and no other.
inline uint64_t BytesEqualTo(uint8_t wanted, uint64_t bytes) {
  constexpr uint64_t kEach = 0x0101010101010101;
  const uint64_t other = bytes ^ wanted * kEach;
  return ~(((other & 0x7F * kEach) + 0x7F * kEach) | other) & 0x80 * kEach;
}

template <typename T>
std::string_view AsBytes(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

template <typename T>
void AppendFixed(T value, std::string& out) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// Seven bits a byte, lowest first; the top bit says that more follow.
inline void AppendVarint(uint64_t value, std::string& out) {
  for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
  out += static_cast<char>(value);
}

inline void AppendSized(std::string_view text, std::string& out) {
  AppendVarint(text.size(), out);
  out += text;
}

// Reads back what the functions above wrote. A read past the end gives zero or
// nothing and clears ok() for good, so one check after a run of reads will do.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  std::string_view rest() const { return rest_; }
  void Fail() {
    ok_ = false;
    rest_ = {};
  }

  std::string_view Bytes(uint64_t size) {
    if (size > rest_.size()) {
      Fail();
      return {};
    }
    const std::string_view bytes(rest_.data(), size);
    rest_.remove_prefix(size);
    return bytes;
  }

  template <typename T>
  T Fixed() {
    const std::string_view bytes = Bytes(sizeof(T));
    return bytes.empty() ? T{} : LoadFixed<T>(bytes.data());
  }

  uint64_t Varint() {
    if (!rest_.empty() && static_cast<uint8_t>(rest_[0]) < 0x80) [[likely]] {
      const uint8_t byte = rest_[0];
      rest_.remove_prefix(1);
      return byte;
    }
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint64_t byte = Fixed<uint8_t>();
      value |= (byte & 0x7F) << shift;
      if (byte < 0x80) return value;
    }
    Fail();
    return 0;
  }

  std::string_view Sized() { return Bytes(Varint()); }

  // A number of items to come, each of a byte or more: safe to allocate for.
  size_t Count() {
    const uint64_t count = Varint();
    if (count <= rest_.size()) return count;
    Fail();
    return 0;
  }

  std::vector<std::string> Strings() {
    std::vector<std::string> strings(Count());
    for (std::string& text : strings) text = Sized();
    return strings;
  }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace urlsieve

#endif  // URLSIEVE_BASE_BYTES_H_
