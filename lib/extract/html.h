// HTML character references: "&#58;", "&#x3A" and "&colon;".
#ifndef URLSIEVE_EXTRACT_HTML_H_
#define URLSIEVE_EXTRACT_HTML_H_

#include <string>
#include <string_view>

#include "extract/escapes.h"

namespace urlsieve::extract {

size_t DecodeHtmlReference(std::string_view text, std::string& out);

inline constexpr Escapes kHtmlEscapes = {kHtmlReferences, '&',
                                         DecodeHtmlReference};

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_HTML_H_
