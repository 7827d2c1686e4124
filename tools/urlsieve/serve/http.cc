#include "serve/http.h"

#include "base/words.h"

namespace urlsieve::cli::serve {

std::string_view Request::path() const {
  return std::string_view(target).substr(0, target.find('?'));
}

std::string_view Request::query() const {
  std::string_view rest = target;
  TakeUntil(rest, '?');
  return rest;
}

std::vector<std::string_view> Request::Values(std::string_view name) const {
  std::vector<std::string_view> values;
  for (const auto& [own_name, value] : headers) {
    if (IsOneOf(own_name, {name})) values.push_back(value);
  }
  return values;
}

Response JsonResponse(const std::vector<Json::Member>& members, int status) {
  return {status, Json::Object(members).Line()};
}

Response Refusal(int status, std::string_view cause) {
  return JsonResponse({{"error", cause}}, status);
}

}  // namespace urlsieve::cli::serve
