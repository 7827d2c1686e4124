#include "json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace urlsieve::cli {
namespace {

bool NeedsNoEscape(std::string_view text) {
  uint8_t odd = 0;  // With no early exit, the loop is vectorized.
  for (const int8_t c : text)
    odd |= (c < ' ') | (c == 0x7F) | (c == '"') | (c == '\\');
  return odd == 0;
}

void AppendQuoted(std::string_view text, std::string& out) {
  if (NeedsNoEscape(text)) {
    out.reserve(out.size() + text.size() + 2);
    out += '"';
    out += text;
    out += '"';
  } else {
    out += nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/true,
                                     nlohmann::json::error_handler_t::replace);
  }
}

}  // namespace

Json Json::Object(const std::vector<Member>& members) {
  size_t size = 2;
  for (const auto& [name, value] : members)
    size += name.size() + value.text_.size() + 4;
  Json object;
  std::string& text = object.text_;
  text.reserve(size);
  text = '{';
  for (const auto& [name, value] : members) {
    if (text.size() > 1) text += ',';
    AppendQuoted(name, text);
    text += ':';
    text += value.text_;
  }
  text += '}';
  return object;
}

Json::Json(std::string_view text) { AppendQuoted(text, text_); }

Json::Json(double number) : text_(nlohmann::json(number).dump()) {}

void Json::Append(std::string_view item) {
  if (text_.size() > 1) text_ += ',';
  text_ += item;
}

}  // namespace urlsieve::cli
