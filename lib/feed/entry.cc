#include "feed/entry.h"

#include <bit>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/strings.h"
#include "feed/pattern.h"
#include "feed/words.h"
#include "url/quick_check.h"

namespace urlsieve::feed {
namespace {

constexpr std::string_view kDot =
    R"((\.|[\[({](\.|dot)[\])}]|\xE3\x80\x82|\xEF\xBC\x8E|\xEF\xBD\xA1))";
constexpr std::string_view kColon = R"((:|\[:\]))";
constexpr std::string_view kLabel = R"([\w%\x80-\xFF-]+)";
constexpr std::string_view kTopLabel = R"([a-z%\x80-\xFF][\w%\x80-\xFF-]*)";
constexpr std::string_view kScheme = R"([a-z]{2,8}((:|\[:\])[/\\]+|\[://\]))";

std::string Name() { return Concat("(", kLabel, kDot, "+)+", kTopLabel); }
std::string Port() { return Concat("(", kColon, R"(\d*)?)"); }

std::string Address() {
  const std::string part = R"((\d+|0x[\da-f]+))";
  const std::string group = R"([\da-f]{1,4})";
  const std::string ipv6 =
      Concat(R"(([\da-f:]*::[\da-f:.]*|()", group, kColon, "){7}", group, ")");
  return Concat("((", part, kDot, "){3}", part, "|", ipv6, R"(|\[)", ipv6,
                R"(\]))");
}

// Whether the vector check found a host whose last label starts with a letter.
bool IsName(std::string_view text, const url::QuickHost& host) {
  return host.found() && text[std::bit_width(host.dots)] >= 'a';
}

// Undoes the marks, in any letter case.
std::string Refang(std::string_view text) {
  static constexpr std::pair<std::string_view, std::string_view> kMarks[] = {
      {"[.]", "."},   {"(.)", "."},   {"{.}", "."}, {"[dot]", "."},
      {"(dot)", "."}, {"{dot}", "."}, {"[:]", ":"}, {"[://]", "://"}};
  static constexpr ByteSet kOpeners("[({");
  std::string restored;
  restored.reserve(text.size());
  while (true) {
    const size_t plain = kOpeners.Find(text);
    restored += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    const auto* mark = std::ranges::find_if(kMarks, [text](const auto& m) {
      return IsOneOf(text.substr(0, m.first.size()), {m.first});
    });
    const bool found = mark != std::end(kMarks);
    restored += found ? mark->second : text.substr(0, 1);
    text.remove_prefix(found ? mark->first.size() : 1);
  }
  if (IsOneOf(std::string_view(restored).substr(0, 5), {"hxxp:"}) ||
      IsOneOf(std::string_view(restored).substr(0, 6), {"hxxps:"})) {
    restored.replace(0, 4, "http");
  }
  return restored;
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
  static const Pattern kPadded(R"(^\d{3}(\.\d{3}){3}(/\d+)?$)");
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
  static const Pattern kEntry(Concat(
      "^(=?", kScheme, R"(([^/\\?#\s]*@)?[^/\\?#\s,;|"<>@]+($|[/\\?#]))",
      R"(|[^/\\?#\s,;|"<>]+@)", Name(), Port(), "/",  //
      R"(|((\*?\.|=)?()", Name(), "|", Address(), R"()|(\*?\.|=))", kTopLabel,
      ")", kDot, "?", Port(), R"(($|[/\\?]|#($|[^#@?$%]))))"));
  return kEntry.Matches(text);
}

bool IsCanonicalName(std::string_view text) {
  const url::QuickHost host = url::FindQuickHost(text);
  return IsName(text, host) && host.begin == 0 && host.end == text.size();
}

bool IsHostName(std::string_view text) {
  if (IsCanonicalName(text)) return true;
  static const Pattern kName(
      Concat("^(", kLabel, R"(\.+)+)", kTopLabel, R"(\.?$)"));
  return kName.Matches(text);
}

bool IsAddressEntry(std::string_view text) {
  static const Pattern kAddress(Concat("^", Address(), Port(), R"((/\d+)?$)"));
  return kAddress.Matches(text);
}

bool HasScheme(std::string_view entry) {
  static const Pattern kUrl(Concat("^", kScheme));
  return kUrl.Matches(entry);
}

bool IsDefanged(std::string_view text) {
  if (text.find("[.]") != text.npos) return true;  // The usual mark, at speed.
  static const Pattern kMark(R"([\[({](\.|dot)[\])}]|\[:(//)?\]|\bhxxps?:)");
  return kMark.Matches(text);
}

std::vector<std::string> Spellings(std::string_view entry) {
  if (IsPaddedAddress(entry)) return {WithoutPadding(entry)};
  static constexpr ByteSet kTelltales("[({&");
  if (!kTelltales.AnyIn(entry) && !entry.starts_with("hxxp")) return {};

  std::vector<std::string> spellings;
  spellings.push_back(Refang(entry));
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

void Sink::Add(std::string_view entry, Kind kind) {
  const std::vector<std::string> spellings = Spellings(entry);
  if (spellings.empty()) AddVerbatim(entry, kind);
  for (const std::string& spelling : spellings) AddVerbatim(spelling, kind);
}

}  // namespace urlsieve::feed
