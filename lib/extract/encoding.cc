#include "urlsieve/encoding.h"

#include <string_view>
#include <utility>

namespace urlsieve {

std::string EncodingName(Encodings encodings) {
  constexpr std::pair<Encoding, std::string_view> kNames[] = {
      {kBase64, "base64"},     {kUtf16Le, "utf-16le"},
      {kUtf16Be, "utf-16be"},  {kQuotedPrintable, "quoted-printable"},
      {kJsonEscapes, "json"},  {kHtmlReferences, "html"},
      {kDefanged, "defanged"},
  };
  std::string names;
  for (const auto& [encoding, name] : kNames) {
    if ((encodings & encoding) == 0) continue;
    if (!names.empty()) names += '+';
    names += name;
  }
  return names.empty() ? "plain" : names;
}

}  // namespace urlsieve
