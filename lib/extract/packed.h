// Recognizes the compressed formats in which URLs cannot be seen.
#ifndef URLSIEVE_EXTRACT_PACKED_H_
#define URLSIEVE_EXTRACT_PACKED_H_

#include <string_view>

#include "base/internal.h"
#include "extract/bitmap.h"

namespace urlsieve::extract {

// The format that `bytes` start with, such as "gzip". A literal, or empty.
URLSIEVE_INTERNAL std::string_view FormatAtStart(std::string_view bytes);

URLSIEVE_INTERNAL bool IsZipMember(std::string_view bytes);

// Remembers the first such format in one input.
class PackedWatch {
 public:
  void SeeInputStart(std::string_view bytes);

  // `bytes` may be the start of a file within the input, such as an attachment.
  void SeeFileStart(std::string_view bytes);

  // Looks for zip and tar members at the prefilter's marks, and for the
  // compressed streams of a PDF that has begun.
  void SeeBytes(std::string_view bytes, const Bitmap& marks);

  // A string literal, or empty.
  std::string_view format() const { return format_; }

 private:
  std::string_view format_;
  bool in_pdf_ = false;
};

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_PACKED_H_
