#include "extract/url_ends.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "extract/byte_sets.h"
#include "extract/escapes.h"
#include "extract/url_starts.h"
#include "url/html_references.h"

namespace urlsieve::extract {
namespace {

constexpr size_t kNone = std::string_view::npos;

// How many doubtful ends are tried. The likeliest and the last always are.
constexpr int kMaxDoubtfulEnds = 8;

enum class End : uint8_t { kNo, kPossible, kLikely };

enum Part : uint8_t { kHost, kPath, kQuery };

// For each part of a URL, the bytes that say nothing about its end.
constexpr ByteSets kOrdinary[] = {
    AsciiSet([](char c) { return IsAlphanumeric(c) || IsOneOf(c, "-._~=@"); }),
    AsciiSet(
        [](char c) { return IsAlphanumeric(c) || IsOneOf(c, "-._~=@/:+#"); }),
    AsciiSet([](char c) {
      return IsAlphanumeric(c) || IsOneOf(c, "-._~=@/:+#%&?");
    }),
};

constexpr ByteSets kSentencePunctuation =
    AsciiSet([](char c) { return IsOneOf(c, ".,;:!?'*"); });

class EndFinder {
 public:
  EndFinder(const Candidate& candidate, std::string_view text,
            std::vector<uint32_t>& ends)
      : candidate_(candidate), text_(text), ends_(ends) {}

  void Run() {
    if (IsWholeAttribute()) return;
    const size_t at = ReadUpTo(SkipIpv6(candidate_.host), candidate_.next_url);
    if (candidate_.next_url < text_.size()) {
      SeeNextUrl();
      // A host that runs into another link says no more than that link does.
      const size_t next = candidate_.next_url;
      if (part_ == kHost && next > candidate_.host &&
          !kOrdinary[kHost].Holds(text_[next - 1]) && !InUserinfo(next)) {
        return;
      }
      ReadUpTo(at, text_.size());
    }
    Add(text_.size(), true);
  }

 private:
  // A link attribute ends at its quote, and nowhere else. With the other quote
  // in it, it is likelier a script's pieces.
  bool IsWholeAttribute() {
    if (!candidate_.opens_link_attribute) return false;
    const size_t end = std::min(text_.find(candidate_.opener), text_.size());
    if (!IsClosingQuote(end) || end <= candidate_.host ||
        text_.substr(0, end).contains('\'')) {
      return false;
    }
    ends_.push_back(end);
    return true;
  }

  size_t ReadUpTo(size_t at, size_t stop) {
    while ((at = FindFirstNotIn(kOrdinary[part_], text_.substr(0, stop), at)) <
           stop) {
      size_t next = at + 1;
      const End end = static_cast<uint8_t>(text_[at]) < 0x80
                          ? BeforeAscii(at)
                          : BeforeUnicode(at, next);
      // The closing quote is always tried, however late it comes.
      const bool closes = end != End::kNo && !closed_ && IsClosingQuote(at);
      closed_ |= closes;
      if (closes || (end == End::kLikely && !has_likeliest_)) {
        Add(at, true);
      } else if (end != End::kNo && doubtful_ < kMaxDoubtfulEnds) {
        ++doubtful_;
        Add(at, false);
      }
      at = next;
    }
    return at;
  }

  char At(size_t at) const {
    return at < text_.size() ? text_[at] : candidate_.closer;
  }

  bool IsClosingQuote(size_t at) const {
    const char opener = candidate_.opener;
    if (opener == '<') return At(at) == '>';
    return (opener == '"' || opener == '\'' || opener == '`') &&
           At(at) == opener;
  }

  size_t SkipIpv6(size_t host) const {
    if (text_[host] != '[') return host;
    const size_t close = text_.substr(host, 48).find(']');
    return close == kNone ? host : host + close + 1;
  }

  // Whether `at` is in a name or password before the host.
  bool InUserinfo(size_t at) {
    if (userinfo_end_ == kNone) {
      const size_t end = text_.find_first_of("/\\?#", at);
      const size_t sign = text_.substr(0, end).rfind('@');
      userinfo_end_ = sign == kNone ? 0 : sign;
    }
    return at < userinfo_end_;
  }

  bool StartsPort(size_t at) const {
    while (absl::ascii_isdigit(At(at))) ++at;
    return !absl::ascii_isalpha(At(at));
  }

  // For a byte that a path may hold, and a host may not.
  End LikelyInHost(size_t at) {
    return part_ == kHost && !InUserinfo(at) ? End::kLikely : End::kPossible;
  }

  End BeforeAscii(size_t at) {
    const char byte = text_[at];
    switch (byte) {
      case '?':
        part_ = kQuery;
        return End::kNo;
      case '/':
      case '#':
        part_ = kPath;
        return End::kNo;
      case '\\':
        // The screener reads "\." in a host both ways.
        if (part_ == kHost && At(at + 1) == '.') return End::kNo;
        part_ = std::max(part_, kPath);
        return End::kPossible;
      case ':':
        return InUserinfo(at) || StartsPort(at + 1) ? End::kNo : End::kLikely;
      case '%':
        return HexAt(text_, at + 1, 2) ? End::kNo : LikelyInHost(at);
      case '&':
        // Another candidate has a character reference decoded.
        return url::DecodeHtmlReference(text_.substr(at), unused_) > 0
                   ? End::kNo
                   : LikelyInHost(at);
      case '(':
      case '[':
      case '{':
        ++depth_;
        return LikelyInHost(at);
      case ')':
      case ']':
      case '}':
        if (depth_ == 0) return End::kLikely;
        --depth_;
        return End::kNo;
      default:
        return IsWhiteSpace(byte) ? End::kLikely : LikelyInHost(at);
    }
  }

  End BeforeUnicode(size_t at, size_t& next) const {
    const auto* bytes = reinterpret_cast<const uint8_t*>(text_.data());
    UChar32 code = 0;
    next = at;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): within ICU's macro.
    U8_NEXT(bytes, next, text_.size(), code);
    if (code < 0 || u_isUWhiteSpace(code) || u_ispunct(code)) {
      return End::kLikely;
    }
    // Hosts ignore these, but they also stand where a space would.
    if (code == 0x200B || code == 0xFEFF) {
      return part_ == kHost ? End::kPossible : End::kLikely;
    }
    // Many scripts put no space between a link and the next word.
    return at > 0 && absl::ascii_isalnum(text_[at - 1]) ? End::kPossible
                                                        : End::kNo;
  }

  // Links run together in lists and in programs' string tables, but one after
  // a slash is likelier part of this one, as in a web archive.
  void SeeNextUrl() {
    const size_t at = candidate_.next_url;
    if (at <= candidate_.host) return;
    const char before = text_[at - 1];
    if (before != '/' && static_cast<uint8_t>(before) < 0x80 &&
        !absl::ascii_isalnum(before)) {
      Add(at - 1, before != '=');
    }
    Add(at, before != '/' && before != '=');
  }

  // Adds an end, with and without the punctuation before it.
  void Add(size_t end, bool likely) {
    size_t trimmed = end;
    // Emphasis, as in "_www.bad.example_", is closed by what opened it.
    while (trimmed > candidate_.host &&
           (kSentencePunctuation.Holds(text_[trimmed - 1]) ||
            (text_[trimmed - 1] == candidate_.opener &&
             (candidate_.opener == '_' || candidate_.opener == '~')))) {
      --trimmed;
    }
    if (trimmed <= candidate_.host) return;
    if (likely && !has_likeliest_) {
      const size_t likeliest = IsClosingQuote(end) ? end : trimmed;
      std::erase(ends_, likeliest);
      ends_.insert(ends_.begin(), likeliest);
      has_likeliest_ = true;
    }
    for (const size_t other : {trimmed, std::max(trimmed, end - 1), end}) {
      if (std::ranges::find(ends_, other) == ends_.end()) {
        ends_.push_back(other);
      }
    }
  }

  const Candidate& candidate_;
  const std::string_view text_;
  std::vector<uint32_t>& ends_;

  Part part_ = kHost;
  size_t userinfo_end_ = kNone;  // Until it is needed.
  size_t depth_ = 0;             // Of brackets.
  bool closed_ = false;
  bool has_likeliest_ = false;
  int doubtful_ = 0;
  std::string unused_;
};

}  // namespace

void FindUrlEnds(const Candidate& candidate, std::string_view text,
                 std::vector<uint32_t>& ends) {
  ends.clear();
  if (candidate.has_one_end) return ends.push_back(text.size());
  EndFinder(candidate, text, ends).Run();
}

}  // namespace urlsieve::extract
