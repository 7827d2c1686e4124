#include "feed/reasons.h"

#include "base/words.h"
#include "feed/entry.h"
#include "feed/file_names.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

bool HoldsEntry(std::string_view text) {
  static constexpr ByteSet kGaps(" \t\r\n\"'`,;|<>=^$*/:");
  static const io::Regex kUrl(R"(\b(h[tx]{2}ps?|ftp)\W{1,3}//\w)");
  if (!text.contains('.')) return false;
  if (kUrl.Matches(text)) return true;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, kGaps.Find(text));
    if (word.contains('.') && IsEntry(word) && !IsFileName(word)) {
      return true;
    }
    text.remove_prefix(std::min(word.size() + 1, text.size()));
  }
  return false;
}

}  // namespace

bool IsHash(std::string_view text) {
  static constexpr ByteSet kHex("0123456789abcdefABCDEF");
  return text.size() >= 32 && kHex.Span(text) == text.size();
}

Reason WhyNoEntry(std::string_view text) {
  if (IsHash(text)) return {"a hash"};
  if (IsFileName(text)) return kFileName;
  return HoldsEntry(text) ? kNotUnderstood : kNotAnEntry;
}

}  // namespace urlsieve::feed
