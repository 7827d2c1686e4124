#include "feed/entry.h"

#include <bit>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/strings.h"
#include "base/words.h"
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

// The scheme and the host.
std::string_view Front(std::string_view entry) {
  static constexpr ByteSet kHostEnds("/?#");
  const size_t first = kHostEnds.Find(entry);
  const bool has_scheme = entry.substr(first).starts_with("//") &&
                          entry.substr(0, first).find('.') == entry.npos;
  const size_t host = has_scheme ? first + 2 : 0;
  return entry.substr(0, host + kHostEnds.Find(entry.substr(host)));
}

// "192.000.002.010" is padded decimal, though a browser would read octal.
bool IsPaddedAddress(std::string_view entry) {
  if (entry.size() < 15 || entry[3] != '.' || entry[7] != '.') return false;
  static const io::Regex kPadded(R"(^\d{3}(\.\d{3}){3}(/\d+)?$)");
  return kPadded.Matches(entry);
}

std::string WithoutPadding(std::string_view entry) {
  std::string address;
  for (size_t part = 0; part < 16; part += 4) {
    const std::string_view digits = entry.substr(part, 2);
    const size_t zeros = std::min<size_t>(digits.find_first_not_of('0'), 2);
    address += entry.substr(part + zeros, part < 12 ? 4 - zeros : entry.npos);
  }
  return address;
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
  return Front(text).find('*') != text.npos && kPattern.Matches(text) &&
         !kEmphasis.Matches(text);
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
  return kEntry.Matches(text) || IsHostPattern(text);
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
  static const io::Regex kAddress(
      Concat("^", Address(), Port(), R"((/\d+)?$)"));
  return kAddress.Matches(text);
}

bool HasScheme(std::string_view entry) {
  static const io::Regex kUrl(Concat("^", Scheme()));
  return kUrl.Matches(entry);
}

bool IsDefanged(std::string_view text) {
  static const io::Regex kScheme(R"(\bhxxps?:)");
  return url::HasDefangMark(text) || kScheme.Matches(text);
}

std::vector<std::string> Spellings(std::string_view entry) {
  if (entry.starts_with('/')) return {};
  if (IsPaddedAddress(entry)) return {WithoutPadding(entry)};
  static constexpr ByteSet kOpeners(url::kDefangOpeners);
  if (!kOpeners.AnyIn(entry) && entry.find('&') == entry.npos &&
      !entry.starts_with("hxxp"))
    return {};

  std::vector<std::string> spellings;
  spellings.push_back(url::Refang(entry));
  // A mark in the path alone may be part of the real URL.
  if (spellings[0] != entry && Front(spellings[0]) == Front(entry)) {
    spellings.emplace_back(entry);
  }
  // Each round of escaping for HTML may have been the publisher's mistake.
  constexpr size_t kMaxSpellings = 8;
  for (size_t i = 0; i < spellings.size() && i < kMaxSpellings; ++i) {
    if (spellings[i].find("&amp;") == std::string::npos) continue;
    spellings.push_back(absl::StrReplaceAll(spellings[i], {{"&amp;", "&"}}));
  }
  return spellings;
}

void Sink::Add(std::string_view entry, const Statement& statement) {
  const std::vector<std::string> spellings = Spellings(entry);
  if (spellings.empty()) return AddVerbatim(entry, statement);
  has_defanged_ = has_defanged_ || IsDefanged(entry);
  for (const std::string& spelling : spellings)
    AddVerbatim(spelling, statement);
}

}  // namespace urlsieve::feed
