// HTML character references: "&#58;", "&#x3A" and "&colon;".
#ifndef URLSIEVE_URL_HTML_REFERENCES_H_
#define URLSIEVE_URL_HTML_REFERENCES_H_

#include <string>
#include <string_view>

#include "base/internal.h"

namespace urlsieve::url {

// If `text` starts with a reference, appends its meaning and returns its
// length. Otherwise returns 0.
size_t DecodeHtmlReference(std::string_view text, std::string& out);

URLSIEVE_INTERNAL std::string DecodeHtmlReferences(std::string_view text);

}  // namespace urlsieve::url

#endif  // URLSIEVE_URL_HTML_REFERENCES_H_
