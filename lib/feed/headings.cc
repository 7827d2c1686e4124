#include "feed/headings.h"

#include "absl/strings/ascii.h"
#include "base/strings.h"
#include "base/words.h"
#include "io/regex.h"

namespace urlsieve::feed {
namespace {

constexpr std::string_view kHostWord =
    "(domain|domaine|dominio|domain ?(name|address)|host|host "
    "?name|fqdn|cidr|ip|ip ?v ?[46]|"
    "(ip|ip ?v ?[46]) ?(addr|address|addresses|range))s?";

bool IsInWord(char c) {
  return absl::ascii_isalnum(c) || !absl::ascii_isascii(c);
}

template <typename T>
struct Meaning {
  io::Regex words;
  T meaning;
};

}  // namespace

std::string Normalize(std::string_view name) {
  std::string words;
  char last = ' ';
  for (const char c : name) {
    const bool in_word = IsInWord(c);
    const bool starts_word =
        last == ' ' ||
        ((absl::ascii_islower(last) || absl::ascii_isdigit(last)) &&
         absl::ascii_isupper(c));
    if (in_word && starts_word && !words.empty()) words += ' ';
    if (in_word) words += absl::ascii_tolower(c);
    last = in_word ? c : ' ';
  }
  return words;
}

bool SameName(std::string_view a, std::string_view b) {
  for (;; a.remove_prefix(1), b.remove_prefix(1)) {
    while (!a.empty() && !IsInWord(a[0])) a.remove_prefix(1);
    while (!b.empty() && !IsInWord(b[0])) b.remove_prefix(1);
    if (a.empty() || b.empty()) return a.empty() && b.empty();
    if (absl::ascii_tolower(a[0]) != absl::ascii_tolower(b[0])) return false;
  }
}

bool IsNamed(std::string_view name, std::string_view names) {
  while (!names.empty()) {
    if (SameName(name, TakeWord(names))) return true;
  }
  return false;
}

Heading ClassifyHeading(std::string_view name) {
  static const Meaning<Heading> kHeadings[] = {
      {io::Regex("^((indicator|io ?c|observable)s?( ?value)?|value)$"),
       Heading::kIndicator},
      {io::Regex(Concat("^((url|uri|site|website|entry|network|netblock)s?|",
                        kHostWord, ")$")),
       Heading::kExact},
      {io::Regex("(^| )(type|kind)$|^observable key$"), Heading::kType},
      {io::Regex(
           R"(\b(ref|referr?er|reference|detail|report|reporter|comment|)"
           "description|note|info|permalink|tweet|screenshot|image|logo|"
           "documentation|docs|home ?page|licen[cs]e|terms|author|user|"
           "username|e ?mail|file ?name|tag|version|brand|victim|legitimate|"
           R"(official|original|registrar|name ?server|ns|mx|whois|vt|)"
           R"(virustotal|urlscan|urlhaus|feed|meta|metadata)s?\b)"
           "|. links?$|^(sources?|file|links|next|previous|self|target)$"),
       Heading::kReference},
      {io::Regex(Concat(" (url|uri|site|website|indicator|io ?c)s?$| ",
                        kHostWord, "$|^(link|address|origin|c2)$")),
       Heading::kCompound},
  };
  const std::string words = Normalize(name.substr(0, 80));
  for (const auto& [pattern, heading] : kHeadings) {
    if (pattern.Matches(words)) return heading;
  }
  return Heading::kUnknown;
}

bool SchedulesUpdates(std::string_view name) {
  return IsNamed(name,
                 "updateevery updatefrequency updateinterval refreshinterval");
}

RowType ClassifyType(std::string_view cell) {
  // MISP's "link" is a reference, and its "url" an entry.
  static const Meaning<RowType> kTypes[] = {
      {io::Regex(
           R"(^(\w+ )?(hash|md5|sha ?\d+|ssdeep|imphash|file|file ?name|)"
           R"(file ?path|e ?mail|link|text|comment|description|regkey|)"
           R"(registry|mutex|cve|vulnerability|yara|user agent|certificate|)"
           R"(attachment|pdb|ja3|process|package|wallet|btc)( \w+){0,2}$)"),
       RowType::kOther},
      {io::Regex(R"(^(\w+ )?ur[li]s?( value)?$)"), RowType::kUrl},
      {io::Regex(Concat(R"(^(\w+ )?(sub)?)", kHostWord,
                        "( (src|dst|port|ip|value))*$")),
       RowType::kHost},
  };
  ConsumeSuffix(cell, ".");
  if (cell.size() > 40 || cell.contains('.')) return RowType::kUnknown;
  const std::string words = Normalize(cell);
  for (const auto& [pattern, type] : kTypes) {
    if (pattern.Matches(words)) return type;
  }
  return RowType::kUnknown;
}

}  // namespace urlsieve::feed
