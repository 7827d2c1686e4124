// The endpoints, as docs/openapi.yaml describes them.
#ifndef URLSIEVE_TOOLS_SERVE_SERVICE_H_
#define URLSIEVE_TOOLS_SERVE_SERVICE_H_

#include <string>
#include <variant>
#include <vector>

#include "failure_log.h"
#include "metrics.h"
#include "serve/http.h"
#include "serve/server.h"
#include "urlsieve/screener.h"

namespace urlsieve::cli::serve {

class Service {
 public:
  // An empty `token` means that none is needed.
  Service(const Screener& screener, const ServerCounters& counters,
          std::string token);
  Service(const Service&) = delete;

  std::variant<const Endpoint*, Response> Route(const Request& request) const;

 private:
  Reply CheckOne(const Request& request);
  Response CheckMany(const Request& request);
  Response Scan(const Request& request);
  Reply Authorize(const Request& request);
  Response ReadMetrics(const Request& request);
  Reply Health(const Request& request);

  // Answers at once if the URL needs no disk and no server, else with a job.
  Reply Check(std::string url,
              Response (*respond)(std::string_view url, const Result& result));
  void Note(std::span<const Result> results);

  const Screener& screener_;
  const ServerCounters& counters_;
  const std::string token_;
  Metrics metrics_;
  FailureLog log_;
  std::vector<Endpoint> endpoints_;
};

}  // namespace urlsieve::cli::serve

#endif  // URLSIEVE_TOOLS_SERVE_SERVICE_H_
