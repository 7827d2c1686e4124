// Vector checks that let canonical text skip the slow steps. They only ever say
// "nothing to rewrite here", and never read outside their input.
#ifndef URLSIEVE_URL_QUICK_CHECK_H_
#define URLSIEVE_URL_QUICK_CHECK_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/internal.h"

namespace urlsieve::url {

// Where the host of a URL is, if it lies in the first 64 bytes, has two labels
// or more, follows "http://", "https://" or nothing, and needs no rewriting.
struct QuickHost {
  uint64_t dots = 0;  // Bit i is set if byte i of the URL is a dot of the host.
  uint64_t labels = 0;  // And here, if a label starts there.
  size_t begin = 0;
  size_t last_label = 0;
  size_t end = 0;
  size_t tail = 0;  // Past the port, if there is one.
  // The last label starts with a digit, so it may be IPv4 in any spelling.
  bool numeric = false;

  bool found() const { return dots != 0; }
};

// Each byte, 32 times over. GCC takes three instructions to make a constant
// vector, and makes it again in each turn of a loop. Reading one takes none.
struct alignas(32) RepeatedByte {
  std::array<int8_t, 32> bytes;
};
[[gnu::visibility(
    "hidden")]] extern const std::array<RepeatedByte, 256> kRepeatedBytes;

URLSIEVE_INTERNAL QuickHost FindQuickHost(std::string_view url);

// The length of a start of `text` that is canonical as a path. It stops at '?'
// and '#', and may stop sooner than it has to.
size_t CanonicalPathLength(std::string_view text);

// The same for a query.
size_t CanonicalQueryLength(std::string_view text);

}  // namespace urlsieve::url

#endif  // URLSIEVE_URL_QUICK_CHECK_H_
