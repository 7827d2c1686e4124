// The input is a request to `urlsieve serve`: its target on the first line,
// headers up to an empty line, and then the body.
#include <nlohmann/json.hpp>

#include "base/words.h"
#include "require.h"
#include "serve/access.h"
#include "serve/request_urls.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace urlsieve;  // NOLINT(google-build-using-namespace)
  using urlsieve::testing::Require;
  std::string_view rest(data, size);
  cli::serve::Request request;
  request.target = TakeUntil(rest, '\n');
  for (std::string_view line; !(line = TakeUntil(rest, '\n')).empty();) {
    const std::string_view name = TakeUntil(line, ':');
    request.headers.emplace_back(name, line);
  }
  request.body = rest;

  Require(cli::serve::CheckToken(request, "secret") ||
          std::string_view(data, size).contains("secret"));
  cli::serve::CheckHost(request);
  const auto asked = cli::serve::UrlInQuery(request.query());
  Require(!asked.ok() || asked->size() < request.query().size());
  const auto urls = cli::serve::UrlsInHeaders(request);
  for (const std::string_view original : request.Values("X-Original-URL")) {
    Require(!urls.ok() || std::ranges::contains(*urls, original));
  }
  // Another parser finds the same URLs.
  const auto batch = cli::serve::UrlsInJson(request.body);
  const auto json = nlohmann::json::parse(request.body, nullptr, false);
  if (batch.ok() && !json.is_discarded()) {
    Require(std::ranges::equal(
        batch->urls, json.at("urls").get<std::vector<std::string>>()));
  }
  return 0;
}
