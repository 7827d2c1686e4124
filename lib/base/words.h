// Small steps of taking text apart.
#ifndef URLSIEVE_BASE_WORDS_H_
#define URLSIEVE_BASE_WORDS_H_

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string_view>

#include "absl/strings/match.h"
#include "base/strings.h"

namespace urlsieve {

// Far faster to search for than std::string_view::find_first_of's list.
class ByteSet {
 public:
  constexpr explicit ByteSet(std::string_view members) {
    for (const char c : members) has_[static_cast<unsigned char>(c)] = true;
  }

  bool Has(char c) const { return has_[static_cast<unsigned char>(c)]; }

  // How many bytes at the front of `text` are in the set, or are not.
  size_t Span(std::string_view text) const { return Run(text, true); }
  size_t Find(std::string_view text) const { return Run(text, false); }

  bool AnyIn(std::string_view text) const { return Find(text) < text.size(); }

 private:
  size_t Run(std::string_view text, bool members) const {
    size_t size = 0;
    while (size < text.size() && Has(text[size]) == members) ++size;
    return size;
  }

  std::array<bool, 256> has_{};
};

inline constexpr ByteSet kBlanks(" \t");

inline bool ConsumePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

inline bool ConsumeSuffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

// Drops white space at both ends, and what pasting from a page or joining
// files leaves there: no-break and zero-width spaces, byte-order marks.
inline std::string_view Trim(std::string_view text) {
  const auto visible = [](char c) { return c > ' ' && c < '\x7F'; };
  while (!text.empty() && text[0] == ' ') text.remove_prefix(1);
  while (!text.empty() && text.back() == ' ') text.remove_suffix(1);
  size_t size = 0;
  while (!text.empty() && size != text.size() &&
         !(visible(text[0]) && visible(text.back()))) {
    size = text.size();
    for (const std::string_view space :
         {" ", "\t", "\r", "\n", "\f", "\x1A", "\u00A0", "\u200B", "\uFEFF"}) {
      if (!ConsumePrefix(text, space)) ConsumeSuffix(text, space);
    }
  }
  return text;
}

// Takes the text before the next `separator`, and that, off `rest`.
inline std::string_view TakeUntil(std::string_view& rest, char separator) {
  const std::string_view piece = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
  return piece;
}

inline std::string_view TakeWord(std::string_view& rest) {
  rest.remove_prefix(kBlanks.Span(rest));
  const std::string_view word = rest.substr(0, kBlanks.Find(rest));
  rest.remove_prefix(word.size());
  return word;
}

inline std::string_view Unquote(std::string_view text) {
  const bool quoted = text.size() >= 2 && text[0] == text.back() &&
                      (text[0] == '"' || text[0] == '\'');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

// In any letter case.
inline bool IsOneOf(std::string_view word,
                    std::initializer_list<std::string_view> choices) {
  return std::ranges::any_of(choices, [word](std::string_view choice) {
    return word.size() == choice.size() &&
           (word.empty() || (word[0] | 0x20) == (choice[0] | 0x20)) &&
           (word == choice ||
            absl::EqualsIgnoreCase(ToAbsl(word), ToAbsl(choice)));
  });
}

inline bool IsComment(std::string_view text) {
  return text.starts_with('#') || text.starts_with(';') ||
         text.starts_with("//");
}

}  // namespace urlsieve

#endif  // URLSIEVE_BASE_WORDS_H_
