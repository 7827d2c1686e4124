#include "io/json.h"

#include <unicode/utf16.h>

#include <bit>
#include <charconv>
#include <cstring>
#include <utility>

#include "base/utf8.h"
#include "base/words.h"
#include "urlsieve/url.h"

namespace urlsieve::io {
namespace {

// The first quote, backslash or control byte, or `end`.
[[gnu::always_inline]] inline const char* FindSpecial(const char* next,
                                                      const char* end) {
  using Bytes = uint8_t __attribute__((vector_size(16)));
  for (; end - next >= 16; next += 16) {
    Bytes bytes;
    std::memcpy(&bytes, next, sizeof bytes);
    const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(
        (bytes == '"') | (bytes == '\\') | (bytes < ' '));
    if (low != 0) return next + std::countr_zero(low) / 8;
    if (high != 0) return next + 8 + std::countr_zero(high) / 8;
  }
  while (next != end && *next != '"' && *next != '\\' &&
         static_cast<uint8_t>(*next) >= ' ') {
    ++next;
  }
  return next;
}

bool ConsumeDigits(std::string_view& text) {
  static constexpr ByteSet kDigits("0123456789");
  const size_t count = kDigits.Span(text);
  text.remove_prefix(count);
  return count > 0;
}

bool IsNumber(std::string_view word) {
  ConsumePrefix(word, "-");
  if (!ConsumeDigits(word)) return false;
  if (ConsumePrefix(word, ".") && !ConsumeDigits(word)) return false;
  if (!ConsumePrefix(word, "e") && !ConsumePrefix(word, "E"))
    return word.empty();
  if (!ConsumePrefix(word, "+")) ConsumePrefix(word, "-");
  return ConsumeDigits(word) && word.empty();
}

}  // namespace

void JsonReader::Reset(std::string_view text, uint64_t line) {
  source_ = nullptr;
  SetWindow(text);
  depth_ = 0;
  line_ = line;
  status_ = absl::OkStatus();
}

void JsonReader::SetWindow(std::string_view bytes) {
  next_ = bytes.data();
  end_ = next_ + bytes.size();
}

[[gnu::noinline]] bool JsonReader::Refill() {
  if (source_ == nullptr) return false;
  if (key_.data() != key_scratch_.data()) key_ = key_scratch_ = key_;
  source_->Consume(source_->data().size());
  SetWindow(source_->Peek(1));
  return next_ != end_;
}

inline int JsonReader::Peek() {
  return next_ != end_ || Refill() ? static_cast<uint8_t>(*next_) : kNoByte;
}

inline int JsonReader::Take() {
  const int byte = Peek();
  next_ += byte == kNoByte ? 0 : 1;
  return byte;
}

inline int JsonReader::PeekAfterSpace() {
  for (;; ++next_) {
    const int byte = Peek();
    if (byte > ' ') return byte;
    if (byte == '\n') {
      ++line_;
    } else if (byte != ' ' && byte != '\t' && byte != '\r') {
      return byte;
    }
  }
}

inline bool JsonReader::ReadString(std::string& scratch,
                                   std::string_view& text) {
  const char* const special = FindSpecial(++next_, end_);
  if (special != end_ && *special == '"') {
    text = {std::exchange(next_, special + 1), special};
    return true;
  }
  if (!ReadStringSlowly(scratch)) return false;
  text = scratch;
  return true;
}

[[gnu::flatten]] TreeReader::Token JsonReader::Next() {
  key_ = {};
  if (depth_ == 0) return status_.ok() ? NextDocument() : Token::kEnd;
  int byte = PeekAfterSpace();
  const char closer = closers_[depth_ - 1];
  if (byte == closer) {
    ++next_;
    --depth_;
    needs_comma_ = true;
    return Token::kEnd;
  }
  if (needs_comma_) {
    if (Take() != ',') return Malformed();
    byte = PeekAfterSpace();
  }
  if (closer == '}') {
    if (byte != '"' || !ReadString(key_scratch_, key_) ||
        PeekAfterSpace() != ':') {
      return Malformed();
    }
    ++next_;
    byte = PeekAfterSpace();
  }
  return ReadValue(byte);
}

[[gnu::noinline]] TreeReader::Token JsonReader::NextDocument() {
  int byte = PeekAfterSpace();
  for (; byte == '#' || byte == '/' || byte == ';'; byte = PeekAfterSpace()) {
    while (Peek() != kNoByte && *next_ != '\n' && *next_ != '\r') ++next_;
  }
  if (byte != kNoByte) return ReadValue(byte);
  if (source_ != nullptr) status_ = source_->status();
  return Token::kEnd;
}

inline TreeReader::Token JsonReader::ReadValue(int first) {
  needs_comma_ = first != '{' && first != '[';
  if (needs_comma_) {
    const bool read =
        first == '"' ? ReadString(text_scratch_, text_) : ReadWord();
    return read ? Token::kScalar : Malformed();
  }
  if (depth_ == kMaxDepth) {
    depth_ = 0;
    status_ = absl::ResourceExhaustedError(
        Concat("line ", line_, ": over the limit of 64 levels of JSON"));
    return Token::kEnd;
  }
  ++next_;
  closers_[depth_++] = first == '{' ? '}' : ']';
  return first == '{' ? Token::kObject : Token::kArray;
}

bool JsonReader::ReadWord() {
  // Most are whole numbers, which take one pass.
  static constexpr ByteSet kEnds(",]}");
  if (std::string_view rest(next_, end_);
      ConsumeDigits(rest) && !rest.empty() && kEnds.Has(rest[0])) {
    text_ = {std::exchange(next_, rest.data()), rest.data()};
    return true;
  }
  static constexpr ByteSet kWordBytes("0123456789+-.Eaeflnrstu");
  text_ = {next_, kWordBytes.Span({next_, end_})};
  if (next_ + text_.size() != end_) {
    next_ += text_.size();
  } else {
    text_scratch_.clear();
    while (Peek() != kNoByte && kWordBytes.Has(*next_)) {
      if (text_scratch_.size() > kMaxUrlBytes) return false;
      text_scratch_ += *next_++;
    }
    text_ = text_scratch_;
  }
  if (text_ != "null") {
    return text_ == "true" || text_ == "false" || IsNumber(text_);
  }
  text_ = {};
  return true;
}

[[gnu::noinline]] bool JsonReader::ReadStringSlowly(std::string& scratch) {
  scratch.clear();
  char32_t high_surrogate = 0;
  while (Peek() != kNoByte) {
    const char* const special = FindSpecial(next_, end_);
    scratch.append(std::exchange(next_, special), special);
    if (scratch.size() > kMaxUrlBytes) scratch.resize(kMaxUrlBytes + 1);
    if (next_ == end_) continue;
    const int byte = Take();
    if (byte == '"') return true;
    if (byte != '\\' || !ReadEscape(scratch, high_surrogate)) break;
  }
  return false;
}

bool JsonReader::ReadEscape(std::string& scratch, char32_t& high_surrogate) {
  constexpr std::string_view kLetters = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  const int letter = Take();
  if (letter != 'u') {
    const size_t index = kLetters.find(static_cast<char>(letter));
    if (index != kLetters.npos) scratch += kMeanings[index];
    return index != kLetters.npos;
  }
  std::array<char, 4> digits{};
  for (char& digit : digits) digit = static_cast<char>(Take());
  uint32_t code = 0;
  const char* const end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, code, 16).ptr != end) return false;
  if (U16_IS_LEAD(code) && Peek() == '\\') {
    high_surrogate = code;
  } else if (U16_IS_TRAIL(code) && high_surrogate != 0) {
    AppendUtf8(U16_GET_SUPPLEMENTARY(std::exchange(high_surrogate, 0), code),
               scratch);
  } else {
    AppendUtf8(U16_IS_SURROGATE(code) ? 0xFFFD : code, scratch);
  }
  return true;
}

[[gnu::noinline]] TreeReader::Token JsonReader::Malformed() {
  depth_ = 0;
  if (source_ != nullptr) status_ = source_->status();
  status_.Update(absl::DataLossError(
      Concat("line ", line_, ": malformed or truncated JSON")));
  return Token::kEnd;
}

}  // namespace urlsieve::io
