#ifndef URLSIEVE_C_API_RELAY_H_
#define URLSIEVE_C_API_RELAY_H_

#include <string>

#include "c_api/result_view.h"
#include "urlsieve/c_api.h"
#include "urlsieve/scanner.h"

namespace urlsieve::c_api {

// Passes a scanner's findings on to a C function.
inline Scanner::Callback Relay(urlsieve_callback callback, void* context) {
  return [callback, context](const Finding& found) {
    const ResultView view(found.result);
    const std::string encoding = EncodingName(found.encodings);
    const urlsieve_finding finding = {
        {found.url.data(), found.url.size()},
        found.offset,
        encoding.c_str(),
        view.get(),
        {found.part.empty() ? "" : found.part.data(), found.part.size()},
        {}};
    return callback(&finding, context);
  };
}

}  // namespace urlsieve::c_api

#endif  // URLSIEVE_C_API_RELAY_H_
