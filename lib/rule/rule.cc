#include "rule/rule.h"

#include "absl/strings/ascii.h"
#include "base/words.h"
#include "url/defang.h"
#include "url/percent.h"

namespace urlsieve::rule {

Parts Rule::parts() const {
  if (form == Form::kRegex) return {};
  Parts parts{HostOf(text), {}, {}};
  const std::string_view tail = text.substr(parts.host.size());
  parts.path = tail.substr(0, tail.find('?'));
  if (parts.path.size() < tail.size()) {
    parts.query = tail.substr(parts.path.size() + 1);
  }
  return parts;
}

bool Rule::IsWholeHost() const {
  return form != Form::kRegex && HostOf(text).size() == text.size();
}

bool Rule::IsCaseSensitive() const {
  if (!url::HasUpperCase(text)) return false;
  for (size_t i = 0; i < text.size(); i += text[i] == '%' ? 3 : 1) {
    if (absl::ascii_isupper(text[i])) return true;
  }
  return false;
}

std::optional<url::AddressRange> Rule::Addresses() const {
  if (is_range()) return range;
  if (is_siteless()) return std::nullopt;
  return url::ParseHostAddress(HostOf(text));
}

std::string_view Rule::Anchor() const {
  if (!is_pattern()) return text;
  if (form == Form::kRegex) return {};
  std::string_view host = HostOf(text);
  if (const size_t last = host.rfind(kWildcard); last != host.npos) {
    host.remove_prefix(last);
    TakeUntil(host, '.');
    return host;
  }
  std::string_view start = text.substr(0, text.find(kWildcard));
  ConsumeSuffix(start, "/");
  return start;
}

void Rule::AppendTo(std::string& out) const {
  if (is_range()) {
    out += url::ToString(range);
    return;
  }
  if (form == Form::kRegex) {
    out.append("/").append(text).append("/");
    return;
  }
  if (scope == Scope::kHostOnly) out += '=';
  if (scope == Scope::kSuffix) out += "*.";
  const size_t host = out.size();
  if (!is_pattern() && !text.contains('*')) {
    out += text;
  } else {
    for (const char c : text) {
      if (c == '*') {
        out += "%2A";
      } else {
        out += c == kWildcard ? '*' : c;
      }
    }
  }
  url::EscapeDefangMarks(out, host);
}

std::string Rule::ToString() const {
  std::string out;
  AppendTo(out);
  return out;
}

bool operator==(const Rule& a, const Rule& b) {
  return a.text == b.text && a.scope == b.scope && a.form == b.form &&
         a.range == b.range;
}

}  // namespace urlsieve::rule
