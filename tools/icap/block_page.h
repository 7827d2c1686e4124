#ifndef URLSIEVE_TOOLS_ICAP_BLOCK_PAGE_H_
#define URLSIEVE_TOOLS_ICAP_BLOCK_PAGE_H_

#include <string>
#include <string_view>

#include "urlsieve/result.h"

namespace urlsieve::icap {

// Why a request or a response does not simply pass.
struct Objection {
  Result result;
  std::string url = {};   // That was screened, if any.
  std::string part = {};  // Of the body.
  // For the client to read, where `result.cause` may name files and servers.
  std::string explanation = {};
};

// HTML, in which all text from the client, the server and the feeds stays text.
std::string BlockPage(std::string_view request_url, const Objection& objection);

}  // namespace urlsieve::icap

#endif  // URLSIEVE_TOOLS_ICAP_BLOCK_PAGE_H_
