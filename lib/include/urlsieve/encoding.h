// The ways in which a Scanner finds URLs written.
#ifndef URLSIEVE_ENCODING_H_
#define URLSIEVE_ENCODING_H_

#include <cstdint>
#include <string>

#include "urlsieve/export.h"

namespace urlsieve {

enum Encoding : uint32_t {
  kPlain = 0,  // ASCII or UTF-8.
  kBase64 = 1 << 0,
  kUtf16Le = 1 << 1,
  kUtf16Be = 1 << 2,
  kQuotedPrintable = 1 << 3,
  kJsonEscapes = 1 << 4,
  kHtmlReferences = 1 << 5,
  kDefanged = 1 << 6,
};

// The bits of every Encoding that was undone, since one can hold another.
using Encodings = uint32_t;

// "plain", or names joined by '+', such as "base64+utf-16le".
URLSIEVE_EXPORT std::string EncodingName(Encodings encodings);

}  // namespace urlsieve

#endif  // URLSIEVE_ENCODING_H_
