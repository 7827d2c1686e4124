// The marks with which reports keep a link from being followed.
#ifndef URLSIEVE_URL_DEFANG_H_
#define URLSIEVE_URL_DEFANG_H_

#include <string>
#include <string_view>

#include "base/internal.h"
#include "base/words.h"

namespace urlsieve::url {

struct DefangMark {
  std::string_view text;  // In any letter case.
  std::string_view meaning;
};

inline constexpr DefangMark kDefangMarks[] = {
    {"[.]", "."},   {"(.)", "."},   {"{.}", "."}, {"[dot]", "."},
    {"(dot)", "."}, {"{dot}", "."}, {"[:]", ":"}, {"[://]", "://"}};

// The bytes that a mark starts with.
inline constexpr char kDefangOpeners[] = "[({";

// The mark that `text` starts with, or null.
inline const DefangMark* DefangMarkAt(std::string_view text) {
  static constexpr ByteSet kOpeners(kDefangOpeners);
  if (text.empty() || !kOpeners.Has(text[0])) return nullptr;
  for (const DefangMark& mark : kDefangMarks) {
    if (IsOneOf(text.substr(0, mark.text.size()), {mark.text})) return &mark;
  }
  return nullptr;
}

URLSIEVE_INTERNAL bool HasDefangMark(std::string_view text);

// Appends `text` with each mark replaced by its meaning.
void AppendRefanged(std::string_view text, std::string& out);

// The same for a whole URL, whose scheme may be "hxxp" or "hxxps".
URLSIEVE_INTERNAL std::string Refang(std::string_view url);

// Turns each "\." before the first slash or question mark into a dot.
std::string RefangEscapedDots(std::string_view text);

// Escapes each mark in the canonical host that starts at `host` in `text`, so
// that the text reads back as the same host. "a%28.)b" and "a(..)b" give one.
URLSIEVE_INTERNAL void EscapeDefangMarks(std::string& text, size_t host);

// A regular expression for the marks that have this meaning, and for itself.
URLSIEVE_INTERNAL std::string DefangedOrPlainRegex(std::string_view meaning);

}  // namespace urlsieve::url

#endif  // URLSIEVE_URL_DEFANG_H_
