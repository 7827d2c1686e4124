#include "url/defang.h"

#include <re2/re2.h>

#include <cstring>

#include "absl/strings/str_replace.h"
#include "base/strings.h"
#include "url/percent.h"

namespace urlsieve::url {
namespace {

constexpr ByteSet kOpeners(kDefangOpeners);

}  // namespace

bool HasDefangMark(std::string_view text) {
  for (; !text.empty(); text.remove_prefix(1)) {
    text.remove_prefix(kOpeners.Find(text));
    if (text.empty()) break;
    if (DefangMarkAt(text) != nullptr) return true;
  }
  return false;
}

void AppendRefanged(std::string_view text, std::string& out) {
  while (true) {
    const size_t plain = kOpeners.Find(text);
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) return;
    const DefangMark* mark = DefangMarkAt(text);
    out += mark != nullptr ? mark->meaning : text.substr(0, 1);
    text.remove_prefix(mark != nullptr ? mark->text.size() : 1);
  }
}

std::string Refang(std::string_view url) {
  std::string restored;
  restored.reserve(url.size());
  AppendRefanged(url, restored);
  const std::string_view start = restored;
  if (IsOneOf(start.substr(0, 5), {"hxxp:"}) ||
      IsOneOf(start.substr(0, 6), {"hxxps:"})) {
    restored.replace(0, 4, "http");
  }
  return restored;
}

std::string RefangEscapedDots(std::string_view text) {
  const std::string_view host = text.substr(0, text.find_first_of("/?#"));
  return Concat(absl::StrReplaceAll(ToAbsl(host), {{"\\.", "."}}),
                text.substr(host.size()));
}

void EscapeDefangMarks(std::string& text, size_t host) {
  static constexpr ByteSet kHostEnds("/?");
  static constexpr Escaper kEscaper(kDefangOpeners);
  // Canonical text has no NUL, and this is vectorized.
  if (std::strpbrk(&text[host], kDefangOpeners) == nullptr) return;
  const std::string_view all = std::string_view(text).substr(host);
  const std::string_view name = all.substr(0, kHostEnds.Find(all));
  if (!HasDefangMark(name)) return;
  std::string escaped;
  for (size_t i = 0; i < name.size(); ++i) {
    if (DefangMarkAt(name.substr(i)) != nullptr) {
      kEscaper.Append(name.substr(i, 1), escaped);
    } else {
      escaped += name[i];
    }
  }
  text.replace(host, name.size(), escaped);
}

std::string DefangedOrPlainRegex(std::string_view meaning) {
  std::string choices = RE2::QuoteMeta(std::string(meaning));
  for (const DefangMark& mark : kDefangMarks) {
    if (mark.meaning != meaning) continue;
    absl::StrAppend(&choices, "|", RE2::QuoteMeta(std::string(mark.text)));
  }
  return Concat("(", choices, ")");
}

}  // namespace urlsieve::url
