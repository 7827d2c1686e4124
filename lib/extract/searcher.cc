#include "extract/searcher.h"

#include <algorithm>
#include <functional>

#include "extract/json.h"
#include "extract/quoted_printable.h"
#include "extract/shortcuts.h"
#include "extract/url_starts.h"
#include "url/html_references.h"

namespace urlsieve::extract {
namespace {

constexpr Escapes kHtmlEscapes = {kHtmlReferences, '&',
                                  url::DecodeHtmlReference};

// The outermost first: mail carries scripts, which carry markup.
constexpr std::array kEscapes = {kQuotedPrintableEscapes, kJsonStringEscapes,
                                 kHtmlEscapes};

// Restates candidates from decoded text in terms of what it was decoded from.
template <typename SourceOf>
void Lift(std::span<Candidate> candidates, Encodings encodings, bool doubtful,
          SourceOf source_of) {
  for (Candidate& candidate : candidates) {
    candidate.source = source_of(candidate.source);
    candidate.host_source = source_of(candidate.host_source);
    candidate.encodings |= encodings;
    candidate.doubt += doubtful ? 1 : 0;
  }
}

struct Passage {
  size_t begin = 0;
  size_t end = 0;
};

// The end of a word that soft line breaks may carry over several lines.
size_t JoinedWordEnd(std::string_view bytes, size_t from) {
  size_t end = WordEnd(bytes, from);
  while (end > 0) {
    const size_t soft_break = SoftBreakLength(bytes.substr(end - 1));
    if (soft_break == 0) break;
    end = WordEnd(bytes, end - 1 + soft_break);
  }
  return end;
}

// The word at `mark`, or the quoted string that it begins, and its lead-in.
Passage PassageAround(std::string_view bytes, size_t mark, size_t done) {
  size_t begin = mark;
  while (begin > done && !IsDelimiter(bytes[begin - 1])) --begin;
  size_t end = JoinedWordEnd(bytes, mark);
  begin -= std::min({begin, kLeadIn, begin - done + 1});
  for (size_t last = begin; end < bytes.size() && IsWhiteSpace(bytes[end]);) {
    const std::string_view word = bytes.substr(last, end - last);
    size_t close = end;
    for (const char quote : {'"', '\''}) {
      if (!word.contains(quote)) continue;
      close = std::max(close, ClosingQuote(bytes, end, quote));
    }
    if (close == end) break;
    // That quote may be the one that opens the next string.
    last = close;
    end = JoinedWordEnd(bytes, close);
  }
  return {begin, end};
}

}  // namespace

size_t Searcher::Search(std::string_view bytes, bool more,
                        bool starts_in_body) {
  Prefilter(bytes, marks_);
  packed_.SeeBytes(bytes, marks_.packed);
  size_t settled = std::min(bytes.size(), Horizon(bytes.size(), more));
  if (depth_ < kMaxDepth) {
    settled = std::min(settled, SearchBase64(bytes, more, starts_in_body));
    settled = std::min(settled, SearchUtf16(bytes, more));
  }
  return std::min(settled, SearchText(bytes, more));
}

size_t Searcher::SearchBase64(std::string_view bytes, bool more,
                              bool starts_in_body) {
  base64_.Gather(bytes, Horizon(bytes.size(), more), starts_in_body, marks_);
  return std::min(
      {bytes.size(), SearchRuns(base64_.bodies), SearchRuns(base64_.others)});
}

size_t Searcher::SearchRuns(Base64Runs& runs) {
  size_t settled = SIZE_MAX;
  const std::optional<size_t> unfinished = runs.unfinished();
  for (size_t phase = 0; phase < runs.phases(); ++phase) {
    const std::string_view decoded = runs.Decode(phase);
    if (phase == 0) {
      for (const size_t start : runs.starts()) {
        packed_.SeeFileStart(decoded.substr(start));
      }
    }
    const auto source_of = [&](size_t at) { return runs.SourceOf(phase, at); };
    const size_t first = found_.list.size();
    const size_t inner = Inner().Search(decoded, unfinished.has_value());
    Lift(found_.Since(first), kBase64, false, source_of);
    if (unfinished) {
      settled = std::min(settled, std::max(*unfinished, source_of(inner)));
    }
  }
  return settled;
}

size_t Searcher::SearchUtf16(std::string_view bytes, bool more) {
  size_t settled = bytes.size();
  utf16_.Reset();
  for (size_t mark = marks_.utf16.NextSet(0); mark < bytes.size();
       mark = marks_.utf16.NextSet(utf16_.streak_end())) {
    for (const Utf16Run& run : utf16_.Read(bytes, mark)) {
      if (!run.wanted) continue;
      const auto source_of = [&](size_t at) {
        return run.decoded.SourceOf(at);
      };
      const bool unfinished = run.end >= Horizon(bytes.size(), more);
      const size_t first = found_.list.size();
      const size_t inner = Inner().Search(run.decoded.text, unfinished);
      Lift(found_.Since(first), run.big_endian ? kUtf16Be : kUtf16Le,
           run.doubtful, source_of);
      // Both orders must name a host by the same byte, the low one.
      for (Candidate& candidate : found_.Since(first)) {
        candidate.host_source += run.big_endian ? 1 : 0;
      }
      if (unfinished) settled = std::min(settled, source_of(inner));
    }
  }
  return settled;
}

size_t Searcher::SearchText(std::string_view bytes, bool more) {
  const size_t horizon = Horizon(bytes.size(), more);
  size_t done = 0;
  for (size_t mark = marks_.text.NextSet(0); mark < bytes.size();
       mark = marks_.text.NextSet(done + 1)) {
    const size_t word_end =
        bytes[mark] == '=' ? SkipSoftBreak(bytes, mark, horizon, marks_)
                           : TakePlainUrl(bytes, mark, horizon, marks_, found_);
    if (word_end != 0) {
      done = word_end;
      continue;
    }
    const auto [begin, end] = PassageAround(bytes, mark, done);
    const bool unfinished = end >= horizon;
    // With the delimiter that ends it.
    passage_ = bytes.substr(begin, unfinished ? bytes.size() : end + 1 - begin);
    const size_t first = found_.list.size();
    const size_t inner = SearchEscaped(passage_, unfinished, 0, true);
    Lift(found_.Since(first), kPlain, false,
         [offset = begin](size_t at) { return offset + at; });
    SortByRank(found_.Since(first));  // So that the whole seldom needs it.
    if (unfinished) return begin + inner;
    done = end;
  }
  return bytes.size();
}

size_t Searcher::SearchEscaped(std::string_view text, bool more, size_t kind,
                               bool all_decoded) {
  static_assert(kEscapes.size() == kEscapeKinds);
  while (kind < kEscapeKinds &&
         !Unescape(kEscapes[kind], text, unescaped_[kind])) {
    ++kind;
  }
  if (kind == kEscapeKinds) {
    const size_t settled = FindUrlStarts(text, more, found_);
    if (!all_decoded || text.data() == passage_.data()) return settled;
    return std::min(settled, SearchEscapedBase64(text, more));
  }
  const Escapes& escapes = kEscapes[kind];
  const Decoded& decoded = unescaped_[kind];
  const auto source_of = [&](size_t at) { return decoded.SourceOf(at); };
  const bool likely = escapes.likely(text);

  size_t first = found_.list.size();
  const size_t as_it_is = SearchEscaped(text, more, kind + 1, false);
  Lift(found_.Since(first), kPlain, likely, std::identity());

  first = found_.list.size();
  const size_t inner = SearchEscaped(decoded.text, more, kind + 1, all_decoded);
  Lift(found_.Since(first), escapes.encoding, !likely, source_of);
  if (escapes.encoding == kQuotedPrintable) {
    // What ends a line of base64 is likelier its padding than a soft break.
    for (Candidate& candidate : found_.Since(first)) {
      candidate.doubt += (candidate.encodings & kBase64) != 0 ? 1 : 0;
    }
  }
  return std::min(as_it_is, source_of(inner));
}

// Escapes can cut a run of base64 into pieces, as JSON's "\/" and "\n" do.
size_t Searcher::SearchEscapedBase64(std::string_view text, bool more) {
  if (depth_ + 1 >= kMaxDepth || !MayHoldBase64(text)) return text.size();
  Searcher& inner = Inner();
  Prefilter(text, inner.marks_);
  return inner.SearchBase64(text, more, false);
}

Searcher& Searcher::Inner() {
  if (inner_ == nullptr) {
    inner_ = std::make_unique<Searcher>(found_, packed_, depth_ + 1);
  }
  return *inner_;
}

}  // namespace urlsieve::extract
