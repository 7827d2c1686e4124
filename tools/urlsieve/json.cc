#include "json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace urlsieve::cli {

Json Json::Object(const std::vector<Member>& members) {
  Json object;
  object.text_ = "{";
  for (const auto& [name, value] : members) {
    object.Append(Json(name).text_);
    object.text_ += ':';
    object.text_ += value.text_;
  }
  object.text_ += '}';
  return object;
}

Json::Json(std::string_view text)
    : text_(nlohmann::json(text).dump(
          -1, ' ', /*ensure_ascii=*/true,
          nlohmann::json::error_handler_t::replace)) {}

Json::Json(double number) : text_(nlohmann::json(number).dump()) {}

void Json::Append(std::string_view item) {
  if (text_.size() > 1) text_ += ',';
  text_ += item;
}

}  // namespace urlsieve::cli
