#ifndef URLSIEVE_IO_JSON_H_
#define URLSIEVE_IO_JSON_H_

#include <array>
#include <string>
#include <string_view>

#include "io/buffer.h"
#include "io/tree.h"

namespace urlsieve::io {

// Reads JSON documents that follow each other, with comment lines between them
// or not. A string longer than kMaxUrlBytes is cut to one byte more than that.
// Bytes that are not UTF-8 are left for the caller to judge.
class JsonReader final : public TreeReader {
 public:
  explicit JsonReader(Buffer& text) : source_(&text) { SetWindow(text.data()); }
  JsonReader() = default;

  // Starts again, on one line of a text.
  void Reset(std::string_view text, uint64_t line);

  Token Next() override;

 private:
  static constexpr int kNoByte = -1;

  void SetWindow(std::string_view bytes);
  bool Refill();
  int Peek();
  int Take();
  int PeekAfterSpace();

  Token NextDocument();
  Token ReadValue(int first);
  bool ReadWord();
  bool ReadString(std::string& scratch, std::string_view& text);
  bool ReadStringSlowly(std::string& scratch);
  bool ReadEscape(std::string& scratch, char32_t& high_surrogate);
  Token Malformed();

  Buffer* source_ = nullptr;
  const char* next_ = nullptr;
  const char* end_ = nullptr;
  std::array<char, kMaxDepth> closers_{};  // Of all that is open.
  size_t depth_ = 0;
  bool needs_comma_ = false;
  std::string key_scratch_;
  std::string text_scratch_;
};

}  // namespace urlsieve::io

#endif  // URLSIEVE_IO_JSON_H_
