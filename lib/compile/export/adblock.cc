// Adblock filters, as uBlock Origin reads them.
#include <string>
#include <vector>

#include "base/hash_tables.h"
#include "base/strings.h"
#include "base/words.h"
#include "compile/export/dialect.h"
#include "url/host.h"

namespace urlsieve::exporting {
namespace {

using rule::Parts;
using rule::Rule;
using rule::Scope;

bool CanSay(const Rule& rule) {
  static constexpr ByteSet kOperators("*^|$");
  const std::string_view host = rule::HostOf(rule.text);
  return !rule.is_pattern() && (IsDnsName(host) || url::IsAddress(host)) &&
         !kOperators.AnyIn(rule.text);
}

bool CanExcept(const Rule& allow, const Rule& /*block*/) {
  return CanSay(allow);
}

// All that can follow the host. A "^" after a path would do in one line, but
// it also matches the "(" of "/setup(1).exe", which "/setup" does not block.
std::vector<std::string> Tails(const Parts& rule) {
  const std::string path(rule.path);
  if (!rule.query) {
    if (path.empty()) return {"^"};
    return {path + "|", path + "/", path + "?"};
  }
  std::vector<std::string> tails;
  for (const std::string& page : {path, path + "/"}) {
    if (page.empty()) continue;
    const std::string query = Concat(page, "?", *rule.query);
    tails.push_back(rule.query->empty() ? page + "|" : query + "|");
    tails.push_back(rule.query->empty() ? query : query + "&");
  }
  return tails;
}

std::string Quoted(std::string_view text) {
  static constexpr ByteSet kOperators("\\/.+?()[]{}");
  std::string quoted;
  for (const char c : text) {
    if (kOperators.Has(c)) quoted += '\\';
    quoted += c;
  }
  return quoted;
}

// A filter sees the port before the path, and only a regular expression can say
// "any port" and no more.
std::string RegexFilter(const Rule& rule, std::string_view port) {
  const Parts parts = rule.parts();
  std::string end = R"((?:[\/?]|$))";
  if (parts.query) {
    end = parts.query->empty()
              ? R"(\/?(?:\?|$))"
              : Concat(R"(\/?\?)", Quoted(*parts.query), "(?:&|$)");
  }
  const bool has_subdomains =
      rule.scope != Scope::kHostOnly && !url::IsAddress(parts.host);
  return Concat(R"(/^[a-z]+:\/\/)", has_subdomains ? R"((?:[^\/?]+\.)?)" : "",
                Quoted(parts.host), port, Quoted(parts.path), end, "/");
}

// `prefix` is "@@" for an exception.
void WriteFilters(const Rule& rule, std::string_view prefix, bool important,
                  Lines& lines) {
  const Parts parts = rule.parts();
  const bool host_only = rule.scope == Scope::kHostOnly;
  // Without "all", only a bare name blocks the page itself.
  const bool is_bare =
      rule.IsWholeHost() && !host_only && prefix.empty() && !important;
  if (is_bare) return lines.Add("||", rule.text, "^");
  const std::string_view options = important ? "$all,important" : "$all";
  // Only a regular expression may have "match-case".
  if (prefix.empty() && rule.IsCaseSensitive()) {
    return lines.Add(RegexFilter(rule, R"((?::\d+)?)"), options, ",match-case");
  }
  for (const std::string_view anchor : {"||", "|http://", "|https://"}) {
    if ((anchor == "||") == host_only) continue;
    for (const std::string& tail : Tails(parts)) {
      lines.Add(prefix, anchor, parts.host, tail, options);
    }
  }
  if (rule.IsWholeHost()) return;
  lines.Add(prefix, RegexFilter(rule, R"(:\d+)"), options);
}

void WriteList(const Selection& selection, Lines& lines) {
  lines.Add("[Adblock Plus 2.0]");
  HashSet<std::string_view> excepted;
  for (const Rule& allow : selection.exceptions) {
    excepted.insert(rule::HostOf(allow.text));
    WriteFilters(allow, "@@", /*important=*/false, lines);
  }
  ForEachRule(selection, [&](const Rule& rule, auto blocks) {
    const bool has_exception =
        std::ranges::all_of(blocks, &Selection::Block::has_exception);
    // A wider exception would undo it, which it does not in the database.
    bool is_under_exception = false;
    for (std::string_view host = rule::HostOf(rule.text);
         !host.empty() && !excepted.empty(); TakeUntil(host, '.')) {
      is_under_exception |= excepted.contains(host);
    }
    WriteFilters(rule, "", is_under_exception && !has_exception, lines);
  });
}

}  // namespace

constexpr Dialect kAdblock{"adblock", CanSay, CanExcept, WriteList};

}  // namespace urlsieve::exporting
