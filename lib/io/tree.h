// Nested objects and arrays, as JSON and YAML both have them.
#ifndef URLSIEVE_IO_TREE_H_
#define URLSIEVE_IO_TREE_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"

namespace urlsieve::io {

// Gives the values of a text's documents in order, in constant memory. A
// failure looks like the end of all that is open, and stays in status().
class TreeReader {
 public:
  // An object or an array is followed by its values, and then by kEnd. One more
  // kEnd follows the last document.
  enum class Token : uint8_t { kObject, kArray, kScalar, kEnd };

  // So a caller may recurse for each level.
  static constexpr size_t kMaxDepth = 64;

  virtual ~TreeReader() = default;

  virtual Token Next() = 0;

  // Passes over the rest of the value that `token` has just started.
  void Skip(Token token) {
    size_t open = token == Token::kObject || token == Token::kArray ? 1 : 0;
    while (open > 0) {
      token = Next();
      if (token == Token::kEnd) {
        --open;
      } else if (token != Token::kScalar) {
        ++open;
      }
    }
  }

  // These two last until the next call. The key is empty outside an object. A
  // null has no text.
  std::string_view key() const { return key_; }
  std::string_view text() const { return text_; }

  uint64_t line() const { return line_; }
  const absl::Status& status() const { return status_; }

 protected:
  std::string_view key_;
  std::string_view text_;
  uint64_t line_ = 1;
  absl::Status status_;
};

}  // namespace urlsieve::io

#endif  // URLSIEVE_IO_TREE_H_
