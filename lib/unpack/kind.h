// Tells what a part is, by its first bytes above all.
#ifndef URLSIEVE_UNPACK_KIND_H_
#define URLSIEVE_UNPACK_KIND_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "base/internal.h"
#include "unpack/label.h"

namespace urlsieve::unpack {

enum class Kind : uint8_t {
  kPlain,  // Nothing to open.
  kText,   // Of a mail, or else markup or a calendar.
  kMail,
  kMailbox,
  kGzip,
  kCompressed,  // One stream, in another format.
  kTar,
  kZip,
  kOtherArchive,
  kPdf,
  kCompoundFile,  // Of Office before 2007, and of encrypted documents since.
};

// `head` is the part's first 64 KiB at least.
URLSIEVE_INTERNAL Kind KindOf(const Label& label, std::string_view head);

// Fails if the part is encrypted, or in a format that nothing here opens.
URLSIEVE_INTERNAL absl::Status CheckReadable(const Label& label,
                                             std::string_view bytes);

bool IsMarkup(const Label& label, std::string_view head);
bool IsCalendar(std::string_view head);

// Where a PDF starts, or npos.
size_t FindPdfHeader(const Label& label, std::string_view head);

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_KIND_H_
