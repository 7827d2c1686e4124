#include "extract/shortcuts.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "extract/anchors.h"
#include "extract/quoted_printable.h"
#include "extract/url_starts.h"
#include "url/query_links.h"
#include "urlsieve/url.h"

namespace urlsieve::extract {
namespace {

// The bytes that say nothing of where a URL ends, and start no escape.
constexpr ByteSets kPlainInPath =
    AsciiSet([](char c) { return IsAlphanumeric(c) || IsOneOf(c, "-._~/"); });
constexpr ByteSets kPlainInQuery = AsciiSet(
    [](char c) { return IsAlphanumeric(c) || IsOneOf(c, "-._~/@:+#%&?"); });

// Unlike "id=42", these are what an encoder would write in a query.
bool IsQuotedInQuery(std::string_view text) {
  return text.starts_with("=3D") || text.starts_with("=3d") ||
         (text.size() > 3 && text[3] == '=');
}

}  // namespace

size_t TakePlainUrl(std::string_view bytes, size_t mark, size_t horizon,
                    const Marks& marks, Candidates& found) {
  if (mark < 4 || mark + 6 > bytes.size()) return 0;
  // With no branch on the "s", which cannot be foreseen.
  const size_t begin = mark - 1 - static_cast<size_t>(bytes[mark + 2] == 's');
  if (!bytes.substr(begin).starts_with("http") ||
      bytes.substr(mark + 3, 3) != "://") {
    return 0;
  }
  const size_t host = mark + 6;
  // The "D" of href=3D.
  if (!IsDelimiter(bytes[begin - 1]) || bytes[begin - 2] == 'D') return 0;

  const size_t limit = std::min({bytes.size(), horizon, begin + kMaxUrlBytes});
  ByteFinder<false> in_path(kPlainInPath, bytes);
  ByteFinder<false> in_query(kPlainInQuery, bytes);
  size_t end = host;
  bool has_one_end = true;
  bool may_hold_link = false;
  for (bool has_query = false;; ++end) {
    end = has_query ? in_query.Next(end) : in_path.Next(end);
    if (end >= limit) return 0;
    const char byte = bytes[end];
    if (IsDelimiter(byte)) break;
    if (byte == '\\' || byte == ';' ||
        (byte == '=' && (!has_query || IsQuotedInQuery(bytes.substr(end))))) {
      return 0;
    }
    may_hold_link |= byte == '=' && end + 1 < limit &&
                     url::kQueryLinkStarts.Has(bytes[end + 1]);
    has_query |= byte == '?';
    has_one_end &=
        byte == '?' || byte == '=' || (byte == '%' && HexAt(bytes, end + 1, 2));
  }
  if (!IsAlphanumeric(bytes[host]) ||
      (bytes[begin - 1] == '"' && IsWhiteSpace(bytes[end]))) {
    return 0;
  }
  // Only after a separator does "www." start another URL.
  const size_t is_www =
      host + 4 <= bytes.size() &&
      LoadFixed<uint32_t>(&bytes[host]) == LoadFixed<uint32_t>("www.");
  for (size_t at = host + is_www; (at = marks.text.NextSet(at, end)) < end;
       ++at) {
    if (!bytes.substr(at).starts_with("www.") || !has_one_end) return 0;
  }
  AddWholeWord(bytes, begin, host, end, found);
  found.list.back().may_hold_link = may_hold_link;
  found.list.back().has_one_end =
      has_one_end && (IsAlphanumeric(bytes[end - 1]) || bytes[end - 1] == '/');
  return end;
}

size_t SkipSoftBreak(std::string_view bytes, size_t mark, size_t horizon,
                     const Marks& marks) {
  constexpr size_t kSide = kAnchorBytes - 1;
  const size_t after = mark + SoftBreakLength(bytes.substr(mark));
  if (after == mark || mark < kLongBase64 ||
      after + 2 * kLongBase64 >= std::min(bytes.size(), horizon)) {
    return 0;
  }
  const uint64_t delimiters =
      MemberBits(kDelimiters, bytes, mark - kLongBase64);
  const size_t begin =
      mark - std::countl_zero(static_cast<uint32_t>(delimiters));
  const size_t end =
      after + std::countr_zero(delimiters >> (after - mark + kLongBase64));
  if (mark - begin + end - after >= kLongBase64 ||
      marks.text.AnyIn(mark + 1, end + kLeadIn + kSide) ||
      marks.base64.AnyIn(begin, end)) {
    return 0;
  }
  uint8_t joined[2 * kSide];
  std::copy_n(&bytes[after], kSide,
              std::copy_n(&bytes[mark - kSide], kSide, joined));
  for (size_t at = 0; at < kSide; ++at) {
    if (kAnchorTables.Match(joined + at) != 0) return 0;
  }
  return end;
}

}  // namespace urlsieve::extract
