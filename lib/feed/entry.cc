#include "feed/entry.h"

#include <bit>
#include <string>

#include "base/strings.h"
#include "base/words.h"
#include "feed/addresses.h"
#include "feed/file_names.h"
#include "io/regex.h"
#include "url/defang.h"
#include "url/quick_check.h"

namespace urlsieve::feed {
namespace {

constexpr std::string_view kLabel = R"([\w%\x80-\xFF-]+)";
constexpr std::string_view kTopLabel = R"([a-z%\x80-\xFF][\w%\x80-\xFF-]*)";

// With the full stops of East Asian scripts.
std::string Dot() {
  return Concat("(", url::DefangedOrPlainRegex("."),
                R"(|\xE3\x80\x82|\xEF\xBC\x8E|\xEF\xBD\xA1))");
}
std::string Colon() { return url::DefangedOrPlainRegex(":"); }
std::string Scheme() {
  return Concat("[a-z]{2,8}(", Colon(), R"([/\\]+|)",
                url::DefangedOrPlainRegex("://"), ")");
}
std::string Name() { return Concat("(", kLabel, Dot(), "+)+", kTopLabel); }
std::string Port() { return Concat("(", Colon(), R"(\d*)?)"); }

std::string Address() {
  const std::string part = R"((\d+|0x[\da-f]+))";
  const std::string group = R"([\da-f]{1,4})";
  const std::string ipv6 =
      Concat(R"(([\da-f:]*::[\da-f:.]*|()", group, Colon(), "){7}", group, ")");
  return Concat("((", part, Dot(), "){3}", part, "|", ipv6, R"(|\[)", ipv6,
                R"(\]))");
}

// Whether the vector check found a host whose last label starts with a letter.
bool IsName(std::string_view text, const url::QuickHost& host) {
  return host.found() && text[std::bit_width(host.dots)] >= 'a';
}

bool IsRegexEntry(std::string_view text) {
  static const io::Regex kRegex(R"(^/([^/*\s]\S*)?[\\^$+?(\[{|]\S*/$)"
                                R"(|^/[^/*\s]\S*\.\*\S*/$|^/\.\*\S*/$)");
  return kRegex.Matches(text);
}

// A wildcard in the host, which Markdown's emphasis only looks like.
bool IsHostPattern(std::string_view text) {
  static const io::Regex kPattern(
      R"(^(=?[\w*-]+(\.[\w*-]+)+($|[/?])|\*/[^\s/]\S*$))");
  static const io::Regex kEmphasis(R"(^_*\*(\*|_*\w.*\*[_.,:;]*$)|^[^/]*\*\*)");
  return Front(text).contains('*') && kPattern.Matches(text) &&
         !kEmphasis.Matches(text);
}

constexpr ByteSet kSeparatorSet(kSeparators);

// Whether each piece of `text` between `gaps` is an entry.
bool SplitAt(const ByteSet& gaps, std::string_view text,
             std::vector<std::string_view>& entries) {
  entries.clear();
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, gaps.Find(text));
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
    if (kSeparatorSet.Span(piece) == piece.size()) continue;
    if (entries.emplace_back(SoleEntry(piece)).empty()) return false;
  }
  return !entries.empty();
}

// After a dash, words with no dot or slash are not the rest of a file's name.
bool StartsNote(std::string_view text) {
  static constexpr ByteSet kOfPaths("./:");
  return IsComment(text) || text.starts_with("! ") ||
         (text.starts_with("- ") && !kOfPaths.AnyIn(text));
}

// Whether a word that could be an entry is rather the rest of the URL before
// it, as in "http://a.example/my file.zip".
bool ContinuesPath(std::string_view url, std::string_view word) {
  if (IsDefanged(url) || HasScheme(word)) return false;
  return HasScheme(url) || (Front(url) != url && IsFileName(Front(word)));
}

}  // namespace

bool IsEntry(std::string_view text) {
  // The vector check spares most entries the pattern, which accepts them too.
  const std::string_view rest = text.substr(text.starts_with("*.") ? 2 : 0);
  const url::QuickHost host = url::FindQuickHost(rest);
  if (IsName(rest, host) && (host.begin == 0 || rest.size() == text.size()) &&
      (host.end == rest.size() || rest[host.end] == '/')) {
    return true;
  }

  // "##" and its kin after a name make an Adblock cosmetic rule.
  static const io::Regex kEntry(Concat(
      "^(=?", Scheme(), R"(([^/\\?#\s]*@)?[^/\\?#\s,;|"<>@]+($|[/\\?#]))",
      R"(|[^/\\?#\s,;|"<>]+@)", Name(), Port(), "/",  //
      R"(|((\*?\.|=)?()", Name(), "|", Address(), R"()|(\*?\.|=))", kTopLabel,
      ")", Dot(), "?", Port(), R"(($|[/\\?]|#($|[^#@?$%]))))"));
  if (text.starts_with('/')) return IsRegexEntry(text);
  if (Front(text).contains("\u00A0")) return false;
  return kEntry.Matches(text) || IsHostPattern(text) ||
         !AddressSpellings(text).empty();
}

bool IsCanonicalName(std::string_view text) {
  const url::QuickHost host = url::FindQuickHost(text);
  return IsName(text, host) && host.begin == 0 && host.end == text.size();
}

bool IsHostName(std::string_view text) {
  if (IsCanonicalName(text)) return true;
  static const io::Regex kName(
      Concat("^(", kLabel, R"(\.+)+)", kTopLabel, R"(\.?$)"));
  return kName.Matches(text);
}

bool IsAddressEntry(std::string_view text) {
  if (IsCanonicalName(text)) return false;
  static const io::Regex kAddress(
      Concat("^", Address(), Port(), R"((/\d+)?$)"));
  return kAddress.Matches(text) || !AddressSpellings(text).empty();
}

bool HasScheme(std::string_view entry) {
  static const io::Regex kUrl(Concat("^", Scheme()));
  return entry.contains(':') && kUrl.Matches(entry);
}

bool IsDefanged(std::string_view text) {
  static const io::Regex kScheme(R"(\bhxxps?:)");
  return url::HasDefangMark(text) ||
         (text.contains(':') && kScheme.Matches(text));
}

bool DefangsHosts(std::string_view text) {
  static constexpr ByteSet kSpace(" \t\r\n");
  if (!IsDefanged(text)) return false;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, kSpace.Find(text));
    if (IsDefanged(HasScheme(word) ? Front(word) : word)) return true;
    text.remove_prefix(std::min(word.size() + 1, text.size()));
  }
  return false;
}

std::string_view Front(std::string_view entry) {
  static constexpr ByteSet kHostEnds("/?#");
  const size_t first = kHostEnds.Find(entry);
  const bool has_scheme = entry.substr(first).starts_with("//") &&
                          entry.substr(0, first).find('.') == entry.npos;
  const size_t host = has_scheme ? first + 2 : 0;
  return entry.substr(0, host + kHostEnds.Find(entry.substr(host)));
}

std::string_view SoleEntry(std::string_view text) {
  if (text.contains(' ') || text.contains('\t')) {
    std::string_view rest = text;
    while (!TakeWord(rest).empty()) {
      const std::string_view ahead = rest.substr(kBlanks.Span(rest));
      if (StartsNote(ahead)) break;
    }
    text.remove_suffix(rest.size());
    if (!AddressSpellings(text).empty()) return text;
    // A live URL may have spaces in its path. After a defanged one, or after a
    // range, they start a note.
    rest = text;
    const std::string_view word = TakeWord(rest);
    if (text.contains('\t') ||
        (!rest.empty() && (IsDefanged(text) || IsAddressEntry(word)))) {
      return {};
    }
  }
  while (!text.empty() && kSeparatorSet.Has(text.back())) text.remove_suffix(1);
  // With more quotes inside, it is a row of quoted cells.
  if (const std::string_view inside = Unquote(text);
      inside.size() < text.size() && inside.find(text[0]) == inside.npos) {
    text = inside;
  }
  return IsEntry(text) ? text : std::string_view();
}

bool SplitEntries(std::string_view text,
                  std::vector<std::string_view>& entries) {
  static constexpr ByteSet kSpace(" \t\r\n");
  static constexpr ByteSet kAnyGap(" \t\r\n,;|");
  if (IsCanonicalName(text)) {
    entries.assign(1, text);
    return true;
  }
  if (SplitAt(kSpace, text, entries) &&
      std::ranges::none_of(entries.begin() + 1, entries.end(), [&](auto entry) {
        return ContinuesPath(entries[0], entry);
      })) {
    return true;
  }
  entries.assign(1, SoleEntry(text));
  return !entries[0].empty() || SplitAt(kAnyGap, text, entries);
}

}  // namespace urlsieve::feed
