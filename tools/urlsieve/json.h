#ifndef URLSIEVE_TOOLS_JSON_H_
#define URLSIEVE_TOOLS_JSON_H_

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace urlsieve::cli {

// A JSON value, written out as it is built:
//
//   Print(Json::Object({{"url", url}, {"feeds", feeds}}).Line());
class Json {
 public:
  using Member = std::pair<std::string_view, Json>;

  static Json Object(const std::vector<Member>& members);

  // NOLINTBEGIN(google-explicit-constructor): values convert as they are.
  Json() : text_("null") {}
  Json(std::string_view text);  // Invalid UTF-8 becomes U+FFFD.
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const char* text) : Json(std::string_view(text)) {}
  Json(bool flag) : text_(flag ? "true" : "false") {}
  Json(double number);
  Json(std::integral auto number) : text_(std::to_string(number)) {}
  template <typename T>
  Json(const std::vector<T>& items) : text_("[") {
    for (const T& item : items) Append(Json(item).text_);
    text_ += ']';
  }
  // NOLINTEND(google-explicit-constructor)

  const std::string& text() const { return text_; }
  std::string Line() const { return text_ + '\n'; }

 private:
  // Adds to the array that is open.
  void Append(std::string_view item);

  std::string text_;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_JSON_H_
