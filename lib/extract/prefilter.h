// The one pass that sees every byte. It marks the few places that are worth a
// decoder's time; a false mark costs time and changes no result.
#ifndef URLSIEVE_EXTRACT_PREFILTER_H_
#define URLSIEVE_EXTRACT_PREFILTER_H_

#include <cstddef>
#include <string_view>

#include "base/internal.h"
#include "extract/bitmap.h"

namespace urlsieve::extract {

// A run of this many base64 digits is decoded whatever it seems to hold. But
// with no capital it is words or hex: the base64 of any text has some.
inline constexpr size_t kLongBase64 = 32;

struct Marks {
  Bitmap text;    // A URL's start, or an escape that could hide one.
  Bitmap base64;  // In a run of digits that is long, or spells "://" or "www."
  Bitmap base64_digits;  // Every digit of either alphabet.
  Bitmap utf16;          // The low byte of the fourth ASCII character in a row.
  Bitmap packed;         // The signature of a zip or tar member.
};

URLSIEVE_INTERNAL void Prefilter(std::string_view bytes, Marks& marks);

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_PREFILTER_H_
