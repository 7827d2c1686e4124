#include "io/yaml.h"

#include <yaml.h>

#include <string>
#include <vector>

#include "base/words.h"

namespace urlsieve::io {
namespace {

class YamlReader final : public TreeReader {
 public:
  explicit YamlReader(Buffer& text) : source_(text) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input(&parser_, Read, &text);
  }
  ~YamlReader() override {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  Token Next() override {
    key_ = {};
    const bool in_object = !open_.empty() && open_.back() == Token::kObject;
    const Token token = NextNode();
    if (!in_object || token == Token::kEnd) return token;
    if (token != Token::kScalar) return Fail("a key that is not text");
    key_ = key_scratch_ = text_;
    return NextNode();
  }

 private:
  static int Read(void* source, unsigned char* out, size_t room, size_t* size) {
    Buffer& text = *static_cast<Buffer*>(source);
    *size = text.Peek(1).copy(reinterpret_cast<char*>(out), room);
    text.Consume(*size);
    return text.status().ok() ? 1 : 0;
  }

  Token NextNode() {
    while (status_.ok()) {
      yaml_event_delete(&event_);
      if (yaml_parser_parse(&parser_, &event_) == 0) {
        line_ = parser_.problem_mark.line + 1;
        return Fail(parser_.problem != nullptr ? parser_.problem : "too large");
      }
      line_ = event_.start_mark.line + 1;
      switch (event_.type) {
        case YAML_SCALAR_EVENT:
        case YAML_ALIAS_EVENT:
          text_ = ScalarText();
          return Token::kScalar;
        case YAML_MAPPING_START_EVENT:
          return Open(Token::kObject);
        case YAML_SEQUENCE_START_EVENT:
          return Open(Token::kArray);
        case YAML_MAPPING_END_EVENT:
        case YAML_SEQUENCE_END_EVENT:
          open_.pop_back();
          return Token::kEnd;
        case YAML_STREAM_END_EVENT:
        case YAML_NO_EVENT:
          return Token::kEnd;
        default:
          break;
      }
    }
    return Token::kEnd;
  }

  std::string_view ScalarText() const {
    if (event_.type == YAML_ALIAS_EVENT) return {};
    const auto& scalar = event_.data.scalar;
    const std::string_view text(reinterpret_cast<const char*>(scalar.value),
                                scalar.length);
    const bool is_null =
        scalar.style == YAML_PLAIN_SCALAR_STYLE && IsOneOf(text, {"~", "null"});
    return is_null ? std::string_view() : text;
  }

  Token Open(Token token) {
    if (open_.size() == kMaxDepth) return Fail("over the limit of 64 levels");
    open_.push_back(token);
    return token;
  }

  Token Fail(const char* problem) {
    status_ = source_.status();
    status_.Update(absl::DataLossError(
        Concat("line ", line_, ": malformed or truncated YAML: ", problem)));
    return Token::kEnd;
  }

  Buffer& source_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::vector<Token> open_;
  std::string key_scratch_;
};

}  // namespace

std::unique_ptr<TreeReader> NewYamlReader(Buffer& text) {
  return std::make_unique<YamlReader>(text);
}

}  // namespace urlsieve::io
