// What the server and the endpoints say to each other. Beast stays behind this
// header because it is slow to compile.
#ifndef URLSIEVE_TOOLS_SERVE_HTTP_H_
#define URLSIEVE_TOOLS_SERVE_HTTP_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "json.h"

namespace urlsieve::cli::serve {

struct Request {
  std::string_view path() const;
  std::string_view query() const;

  // Those of each header with this name, in any letter case.
  std::vector<std::string_view> Values(std::string_view name) const;

  std::string method;  // GET for a HEAD, too.
  std::string target;
  std::vector<std::pair<std::string, std::string>> headers;
  std::string body;
};

struct Response {
  int status = 200;
  std::string body = {};
  std::string_view content_type = "application/json";  // Static text.
  std::vector<std::string> headers = {};               // "Name: value".
};

Response JsonResponse(const std::vector<Json::Member>& members,
                      int status = 200);

// {"error": CAUSE}
Response Refusal(int status, std::string_view cause);

// Work that may wait or take long, and so must leave the event loop. Each kind
// has threads of its own. The request lasts until it has run.
struct Job {
  enum class Kind { kCheck, kScan };

  Kind kind;
  std::function<Response()> run;
};

using Reply = std::variant<Response, Job>;

struct Endpoint {
  std::string_view method;
  std::string_view path;
  uint64_t max_body_bytes;
  std::function<Reply(const Request&)> answer;
};

// Finds a request's endpoint, or refuses it, before its body has been read.
using Router =
    std::function<std::variant<const Endpoint*, Response>(const Request&)>;

}  // namespace urlsieve::cli::serve

#endif  // URLSIEVE_TOOLS_SERVE_HTTP_H_
