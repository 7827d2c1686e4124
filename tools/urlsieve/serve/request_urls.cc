#include "serve/request_urls.h"

#include <simdjson.h>

#include <algorithm>

#include "base/words.h"
#include "common/proxy.h"
#include "url/percent.h"

namespace urlsieve::cli::serve {
namespace {

bool HasPlainHost(std::string_view url) {
  const size_t colon = url.find(':');
  if (colon < url.find('/') && url.substr(colon).starts_with("://"))
    url.remove_prefix(colon + 3);
  return IsPlainHost(TakeUntil(url, '/'));
}

}  // namespace

absl::StatusOr<std::string> UrlInQuery(std::string_view query) {
  // What follows an unescaped & could be the part of the URL that is listed.
  if (!ConsumePrefix(query, "url=") || query.contains('&')) {
    return absl::InvalidArgumentError(
        "the query must be url=URL and no more, with the URL percent-escaped");
  }
  std::string escaped(query);
  std::ranges::replace(escaped, '+', ' ');
  return url::DecodeOnce(escaped);
}

absl::StatusOr<std::vector<std::string>> UrlsInHeaders(const Request& request) {
  std::vector<std::string> urls;
  for (const std::string_view url : request.Values("X-Original-URL")) {
    if (!HasPlainHost(url)) {
      return absl::InvalidArgumentError(
          "X-Original-URL must be a whole URL with a plain host");
    }
    urls.emplace_back(url);
  }
  if (const auto paths = request.Values("X-Forwarded-Uri"); !paths.empty()) {
    const auto hosts = request.Values("X-Forwarded-Host");
    if (paths.size() > 1 || !paths[0].starts_with('/') || hosts.size() != 1 ||
        !IsPlainHost(hosts[0])) {
      return absl::InvalidArgumentError(
          "X-Forwarded-Host must be one host, and X-Forwarded-Uri one path");
    }
    const auto schemes = request.Values("X-Forwarded-Proto");
    const bool is_secure =
        !schemes.empty() && IsOneOf(schemes[0], {"https", "wss"});
    urls.push_back(
        Concat(is_secure ? "https://" : "http://", hosts[0], paths[0]));
  }
  if (urls.empty()) {
    return absl::InvalidArgumentError(
        "no URL: send X-Original-URL, or X-Forwarded-Host and X-Forwarded-Uri");
  }
  return urls;
}

absl::StatusOr<Batch> UrlsInJson(const std::string& body) {
  const auto parser = std::make_shared<simdjson::dom::parser>();
  simdjson::dom::element root;
  if (const auto error = parser->parse(body).get(root)) {
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    return absl::InvalidArgumentError(
        Concat("the body is not JSON: ", simdjson::error_message(error)));
  }
  simdjson::dom::object object;
  simdjson::dom::array array;
  if (root.get(object) || object.size() != 1 || object["urls"].get(array))
    return absl::InvalidArgumentError(R"(the body must be {"urls": [...]})");
  if (array.size() > Batch::kMaxUrls) {
    return absl::ResourceExhaustedError(
        Concat("over the limit of ", Batch::kMaxUrls, " URLs in a request"));
  }
  Batch batch = {.urls = {}, .storage = parser};
  batch.urls.reserve(array.size());
  for (const simdjson::dom::element item : array) {
    if (item.get(batch.urls.emplace_back())) {
      return absl::InvalidArgumentError(
          Concat("urls[", batch.urls.size() - 1, "] is not a string"));
    }
  }
  return batch;
}

}  // namespace urlsieve::cli::serve
