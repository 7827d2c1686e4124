// Formats whose entries stand bare: lists and reports.
#include "absl/strings/ascii.h"
#include "base/words.h"
#include "feed/line_formats.h"

namespace urlsieve::feed {
namespace {

class Plain : public LineFormat {
 public:
  std::string_view name() const override { return "plain"; }

  bool Read(std::string_view line, Sink& sink) override {
    if (IsCanonicalName(line)) {
      sink.AddVerbatim(line, {});
      return true;
    }
    const std::string_view entry = SoleEntry(line);
    if (!entry.empty()) sink.Add(entry);
    return !entry.empty();
  }

  // An entry with a note after a tab. In a hosts line, the "note" is the entry.
  bool ReadInContext(std::string_view line, Sink& sink) override {
    const std::string_view first = Trim(TakeUntil(line, '\t'));
    return !IsAddressEntry(first) && Read(first, sink);
  }
};

// Drops the punctuation of the sentence around a word.
std::string_view WithoutPunctuation(std::string_view word) {
  static constexpr ByteSet kLeading("([{*'-");
  static constexpr ByteSet kTrailing(".,;:!?*'");
  word.remove_prefix(kLeading.Span(word));
  const auto unopened = [word](char open, char close) {
    return std::ranges::count(word, close) - std::ranges::count(word, open);
  };
  if (word.empty() || absl::ascii_isalnum(word.back())) return word;
  ptrdiff_t parentheses = unopened('(', ')');
  ptrdiff_t brackets = unopened('[', ']');
  while (!word.empty() && (kTrailing.Has(word.back()) ||
                           (word.back() == ')' && parentheses-- > 0) ||
                           (word.back() == ']' && brackets-- > 0))) {
    word.remove_suffix(1);
  }
  return word;
}

// Takes what could be one entry off the front of a sentence.
std::string_view TakeCandidate(std::string_view& rest) {
  static constexpr ByteSet kEnds(" \t\"<>`|");
  static constexpr ByteSet kEndsOutsidePath(",;=");
  static constexpr ByteSet kOfInterest(" \t\"<>`|,;=:/]\xC2\xE2");
  bool in_path = false;
  size_t size = 0;
  for (; (size += kOfInterest.Find(rest.substr(size))) < rest.size(); ++size) {
    const char c = rest[size];
    if (kEnds.Has(c) || (!in_path && kEndsOutsidePath.Has(c))) break;
    // A typographic quote or dash, a no-break space, a Markdown link's middle.
    const std::string_view ahead = rest.substr(size, 5);
    if (ahead.starts_with("\xE2\x80") || ahead.starts_with("\u00A0") ||
        (c == ']' && ahead.starts_with("](h")) ||
        ((c == ',' || (c == ':' && !in_path)) && ahead.ends_with("hxxp"))) {
      break;
    }
    in_path |= c == '/' && size > 0 && rest[size - 1] != '/' &&
               !ahead.starts_with("//");
  }
  const std::string_view candidate = rest.substr(0, size);
  rest.remove_prefix(size);
  if (!ConsumePrefix(rest, "\u00A0")) {
    const size_t separator = rest.starts_with("\xE2\x80") ? 3 : 1;
    rest.remove_prefix(std::min(separator, rest.size()));
  }
  return WithoutPunctuation(candidate);
}

// Bullets and sentences, in which a live link is a citation.
class Report : public LineFormat {
 public:
  std::string_view name() const override { return "report"; }

  bool Read(std::string_view line, Sink& sink) override {
    bool found = false;
    while (!line.empty()) {
      const std::string_view word = TakeCandidate(line);
      if (word.size() > 1 && IsDefanged(word) && IsEntry(word)) {
        sink.Add(word);
        found = true;
      }
    }
    return found;
  }
};

}  // namespace

std::string_view SoleEntry(std::string_view line) {
  if (line.find(' ') != line.npos || line.find('\t') != line.npos) {
    std::string_view rest = line;
    while (!TakeWord(rest).empty()) {
      const std::string_view ahead = rest.substr(kBlanks.Span(rest));
      if (IsComment(ahead) || ahead.starts_with("! ")) break;
    }
    line.remove_suffix(rest.size());
    // A live URL may have spaces in its path. After a defanged one they start
    // a remark.
    if (line.find('\t') != line.npos ||
        (line.find(' ') != line.npos && IsDefanged(line))) {
      return {};
    }
  }
  line = Unquote(line);
  return IsEntry(line) ? line : std::string_view();
}

std::unique_ptr<LineFormat> NewPlain() { return std::make_unique<Plain>(); }
std::unique_ptr<LineFormat> NewReport() { return std::make_unique<Report>(); }

}  // namespace urlsieve::feed
