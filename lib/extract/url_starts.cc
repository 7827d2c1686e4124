#include "extract/url_starts.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "extract/byte_sets.h"
#include "url/defang.h"
#include "urlsieve/url.h"

namespace urlsieve::extract {
namespace {

constexpr size_t kNone = std::string_view::npos;

// A URL may hold others, as an archive's links do, but only this many, or
// for the outermost any number within this length. That keeps the time linear
// on "http://http://http://".
constexpr size_t kMaxInnerUrls = 2;
constexpr size_t kMaxNestingBytes = 8192;

// These part the fields of a row, or the strings of a script.
constexpr std::string_view kSeparators = ",|'()[";

constexpr ByteSets kOfStarts = AsciiSet([](char byte) {
  return IsOneOf(byte, url::kDefangOpeners) || IsOneOf(byte, ":.");
});
constexpr ByteSets kOfInterest = AsciiSet([](char byte) {
  return IsDelimiter(byte) || IsOneOf(byte, kSeparators) ||
         IsOneOf(byte, url::kDefangOpeners) || IsOneOf(byte, ":.?");
});

bool IsNonAscii(char byte) { return static_cast<uint8_t>(byte) >= 0x80; }

// Browsers drop these from anywhere in a URL.
bool IsDropped(char byte) { return byte != ' ' && IsWhiteSpace(byte); }

bool IsQuote(char byte) { return byte == '"' || byte == '\''; }

struct Scheme {
  std::string_view text;
  std::string_view meaning;
};

constexpr Scheme kSchemes[] = {
    {"https", "https"}, {"http", "http"}, {"hxxps", "https"}, {"hxxp", "http"},
    {"ftp", "ftp"},     {"wss", "wss"},   {"ws", "ws"},
};

constexpr ByteSets kSchemeEnds =
    AsciiSet([](char byte) { return IsOneOf(byte, "psPS\t\r\n"); });

struct Start {
  size_t begin = 0;
  size_t host = 0;
  const Scheme* scheme = nullptr;
  size_t next = kNone;  // Where the next URL of the word begins.
};

// Where `name` begins, if it ends at `end`, in any case.
size_t MatchBack(std::string_view text, size_t end, std::string_view name) {
  for (size_t left = name.size(); left > 0;) {
    if (end == 0) return kNone;
    const char byte = text[--end];
    if (absl::ascii_tolower(byte) == name[left - 1]) {
      --left;
    } else if (!IsDropped(byte)) {
      return kNone;
    }
  }
  return end;
}

class StartFinder {
 public:
  StartFinder(std::string_view text, bool more, Candidates& found)
      : text_(text),
        horizon_(Horizon(text.size(), more)),
        settled_(std::min(horizon_, text.size())),
        found_(found) {}

  size_t Run() {
    ByteFinder<true> in_url(kOfInterest, text_);
    ByteFinder<true> elsewhere(kOfStarts, text_);
    for (size_t at = 0;
         (at = (open_count_ > 0 ? in_url : elsewhere).Next(at)) < text_.size();
         ++at) {
      if (IsDelimiter(text_[at])) {
        CloseAll(at);
      } else if (text_[at] != '.' || IsOneOf(Before(at), "wW\\")) {
        at = SeePunctuation(at);
      }
    }
    CloseAll(text_.size());
    return settled_;
  }

  void AddAsItIs(const Start& start, size_t next, size_t end) {
    Candidate& candidate = Add(start, end);
    candidate.host = start.host - start.begin;
    candidate.next_url = next - start.begin;
    candidate.size = end - start.begin;
    found_.text += text_.substr(start.begin, candidate.size);
  }

 private:
  char At(size_t at) const { return at < text_.size() ? text_[at] : 0; }
  char Before(size_t at) const { return at > 0 ? text_[at - 1] : 0; }

  // Returns the last position that it has dealt with.
  size_t SeePunctuation(size_t at) {
    std::string_view meaning = text_.substr(at, 1);
    size_t end = at + 1;
    const url::DefangMark* mark = url::DefangMarkAt(text_.substr(at));
    if (mark != nullptr) {
      meaning = mark->meaning;
      end = at + mark->text.size();
      last_mark_ = at;
    }
    if (meaning[0] == ':') {
      SeeColon(at, end, meaning.size() > 1);
    } else if (meaning[0] == '.') {
      const bool escaped = mark == nullptr && Before(at) == '\\';
      SeeDot(at - (escaped ? 1 : 0), end, escaped || mark != nullptr);
    } else {
      in_query_ = meaning[0] == '?' && open_count_ > 0;
    }
    return end - 1;
  }

  void SeeColon(size_t colon, size_t end, bool has_slashes) {
    if (!kSchemeEnds.Holds(Before(colon))) return;
    for (const Scheme& scheme : kSchemes) {
      const size_t begin = MatchBack(text_, colon, scheme.text);
      if (begin == kNone) continue;
      if (scheme.text[0] == 'w' && absl::ascii_isalpha(Before(begin))) return;
      size_t host = end;
      while (At(host) == '/' || At(host) == '\\' ||
             (IsDropped(At(host)) && IsQuote(Before(begin)))) {
        ++host;
      }
      if (host >= horizon_) settled_ = std::min(settled_, begin);
      if (IsDelimiter(At(host))) return;
      // Browsers open "http:bad.example", but "Http::Get" is no link.
      if (host == end && !has_slashes && !IsDottedName(host)) return;
      if (!IsQueryValue(begin)) Open({begin, host, &scheme});
      return;
    }
  }

  void SeeDot(size_t dot, size_t end, bool defanged) {
    if (!absl::ascii_isalnum(At(end)) && !IsNonAscii(At(end))) return;
    size_t begin = dot;
    while (absl::ascii_isalnum(Before(begin)) ||
           (defanged && (Before(begin) == '-' || Before(begin) == '.'))) {
      --begin;
    }
    while (begin < dot && !absl::ascii_isalnum(text_[begin])) ++begin;
    if (defanged ? begin == dot : MatchBack(text_, dot, "www") != begin) return;
    const char before = Before(begin);
    // As in "C:\Users\name\.config".
    if (text_[dot] == '\\' && (before == '\\' || before == '/')) return;
    // Within a URL, a name is part of it unless something sets it apart.
    if (open_count_ > 0 &&
        (begin <= open_[open_count_ - 1].host || begin <= name_end_ ||
         (!IsOneOf(before, kSeparators) && before != ';' &&
          !IsNonAscii(before)))) {
      name_end_ = end;
      return;
    }
    name_end_ = end;
    Open({begin, begin});
  }

  bool IsDottedName(size_t at) const {
    if (At(at) == ':') return false;
    std::string_view name = text_.substr(at, kMargin / 2);
    name = name.substr(0, std::min(WordEnd(name, 0), name.find('/')));
    return name.find('.') < name.size() - 1;
  }

  // Searching for a URL is not visiting it; the screener undoes wrappers.
  bool IsQueryValue(size_t begin) const {
    return in_query_
               ? Before(begin) == '=' || Before(begin) == '+'
               : open_count_ > 0 && text_.substr(0, begin).ends_with("/v3/__");
  }

  void Open(Start start) {
    if (open_count_ > 0) open_[open_count_ - 1].next = start.begin;
    if (open_count_ == open_.size()) {
      const size_t oldest =
          start.begin - open_[0].begin > kMaxNestingBytes ? 0 : 1;
      Close(open_[oldest], start.begin);
      std::shift_left(open_.begin() + oldest, open_.end(), 1);
      --open_count_;
    }
    open_[open_count_++] = start;
    in_query_ = false;
  }

  void CloseAll(size_t end) {
    for (size_t i = 0; i < open_count_; ++i) Close(open_[i], end);
    open_count_ = 0;
    in_query_ = false;
  }

  // White space between quotes may be part of the URL, but of its host only in
  // an attribute: elsewhere that is a sentence which starts with a link.
  size_t ExtendToQuote(const Start& start, size_t end) const {
    const char opener = Before(start.begin);
    if (!IsQuote(opener) || !IsWhiteSpace(At(end))) return end;
    // That is quoted-printable, and another candidate has it decoded.
    if (text_.substr(0, start.begin - 1).ends_with("=3D")) return end;
    const std::string_view so_far =
        text_.substr(start.begin, end - start.begin);
    const bool in_host = so_far.find('/', start.host - start.begin) == kNone;
    if (so_far.contains(opener) ||
        (in_host && Before(start.begin - 1) != '=')) {
      return end;
    }
    return ClosingQuote(text_, end, opener);
  }

  void Close(const Start& start, size_t end) {
    end = std::min(ExtendToQuote(start, end), start.begin + kMaxUrlBytes);
    if (end >= horizon_) settled_ = std::min(settled_, start.begin);
    if (end <= start.host) return;
    const size_t next = std::clamp(start.next, start.host, end);
    const bool defanged_scheme =
        start.scheme != nullptr && start.scheme->text != start.scheme->meaning;
    if (!defanged_scheme && (last_mark_ == kNone || last_mark_ < start.begin)) {
      AddAsItIs(start, next, end);
      return;
    }
    // A mark in the path of a live link may be meant as it is.
    const std::string_view site = text_.substr(
        start.begin, text_.substr(0, end).find('/', start.host) - start.begin);
    if (!defanged_scheme && start.begin + site.size() < end &&
        site.find_first_of(url::kDefangOpeners) == kNone) {
      AddAsItIs(start, next, end);
    }
    AddRefanged(start, next, end);
  }

  Candidate& Add(const Start& start, size_t end) {
    Candidate& candidate = found_.list.emplace_back();
    candidate.source = start.begin;
    candidate.host_source = start.host;
    candidate.text_begin = found_.text.size();
    candidate.opener = Before(start.begin);
    candidate.closer = At(end);
    candidate.opens_link_attribute =
        IsQuote(candidate.opener) &&
        (MatchBack(text_, start.begin - 1, "href=") != kNone ||
         MatchBack(text_, start.begin - 1, "src=") != kNone);
    return candidate;
  }

  void AddRefanged(const Start& start, size_t next, size_t end) {
    Candidate& candidate = Add(start, end);
    candidate.encodings = kDefanged;
    std::string& out = found_.text;
    if (start.scheme != nullptr) out.append(start.scheme->meaning) += "://";
    candidate.host = out.size() - candidate.text_begin;
    url::AppendRefanged(text_.substr(start.host, next - start.host), out);
    candidate.next_url = out.size() - candidate.text_begin;
    url::AppendRefanged(text_.substr(next, end - next), out);
    candidate.size = out.size() - candidate.text_begin;
  }

  const std::string_view text_;
  const size_t horizon_;
  size_t settled_;
  Candidates& found_;

  // The URLs that have started in this word, the outermost first.
  std::array<Start, kMaxInnerUrls + 2> open_;
  size_t open_count_ = 0;
  bool in_query_ = false;
  size_t last_mark_ = kNone;
  size_t name_end_ = 0;  // Just after the last dot that could start a host.
};

}  // namespace

size_t WordEnd(std::string_view text, size_t from) {
  return FindFirstIn(kDelimiters, text, from);
}

size_t ClosingQuote(std::string_view text, size_t from, char quote) {
  static constexpr ByteSets kStops = AsciiSet([](char byte) {
    return byte == '\'' || (IsDelimiter(byte) && !IsWhiteSpace(byte));
  });
  text = text.substr(0, from + kMargin / 2);
  for (size_t at = from; (at = FindFirstIn(kStops, text, at)) < text.size();
       ++at) {
    if (text[at] == quote) return at;
    if (text[at] != '\'') break;
  }
  return from;
}

void AddWholeWord(std::string_view text, size_t begin, size_t host, size_t end,
                  Candidates& found) {
  StartFinder(text, false, found).AddAsItIs({begin, host}, end, end);
}

size_t FindUrlStarts(std::string_view text, bool more, Candidates& found) {
  return StartFinder(text, more, found).Run();
}

}  // namespace urlsieve::extract
