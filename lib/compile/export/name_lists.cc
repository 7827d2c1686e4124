// Lists that have a name on each line, and no exceptions.
#include "base/hash_tables.h"
#include "base/strings.h"
#include "base/words.h"
#include "compile/export/dialect.h"
#include "url/host.h"

namespace urlsieve::exporting {
namespace {

using rule::Rule;
using rule::Scope;

bool IsDottedName(const Rule& rule) {
  return IsWholeName(rule) && !rule::IsOneLabel(rule.text);
}

// Most readers of such a list take a name for its subdomains too.
bool IsDomain(const Rule& rule) {
  return IsDottedName(rule) && rule.scope != Scope::kHostOnly;
}

void WriteDomains(const Selection& selection, Lines& lines) {
  ForEachRule(selection, [&](const Rule& rule, auto) { lines.Add(rule.text); });
}

void WriteHosts(const Selection& selection, Lines& lines) {
  ForEachRule(selection, [&](const Rule& rule, auto) {
    lines.Add("0.0.0.0 ", rule.text);
  });
}

// Squid objects to a name that is listed under another.
void WriteSquid(const Selection& selection, Lines& lines) {
  const HashSet<absl::string_view> shared = SharedNames(selection);
  HashSet<absl::string_view> domains;
  ForEachRule(selection, [&](const Rule& rule, auto) {
    if (rule.scope != Scope::kHostOnly && shared.contains(ToAbsl(rule.text)))
      domains.insert(ToAbsl(rule.text));
  });
  ForEachRule(selection, [&](const Rule& rule, auto) {
    const bool host_only = rule.scope == Scope::kHostOnly;
    std::string_view above = rule.text;
    if (!host_only) TakeUntil(above, '.');
    for (; !above.empty(); TakeUntil(above, '.')) {
      if (domains.contains(ToAbsl(above))) return;
    }
    lines.Add(host_only ? "" : ".", rule.text);
  });
}

}  // namespace

constexpr Dialect kDomains{"domains", IsDomain, nullptr, WriteDomains};
constexpr Dialect kHosts{"hosts", IsDottedName, nullptr, WriteHosts};
// Not addresses: dstdomain is for names.
constexpr Dialect kSquid{"squid", IsWholeName, nullptr, WriteSquid};

bool IsDnsName(std::string_view host) {
  static constexpr ByteSet kNameBytes(
      "abcdefghijklmnopqrstuvwxyz0123456789-_.");
  if (host.empty() || host.size() > 253 ||
      kNameBytes.Span(host) < host.size() || url::IsAddress(host)) {
    return false;
  }
  while (host.size() > 63) {
    if (TakeUntil(host, '.').size() > 63) return false;
  }
  return true;
}

HashSet<absl::string_view> SharedNames(const Selection& selection) {
  HashSet<absl::string_view> names;
  const auto add_with_parents = [&](std::string_view name) {
    while (!name.empty() && names.insert(ToAbsl(name)).second)
      TakeUntil(name, '.');
  };
  for (const Selection::Block& block : selection.blocks) {
    const Rule rule = selection.listings[block.index].rule;
    std::string_view name = rule.text;
    if (rule.scope == Scope::kDomain) TakeUntil(name, '.');
    add_with_parents(name);
  }
  for (const Rule& allow : selection.exceptions)
    add_with_parents(rule::HostOf(allow.Anchor()));
  return names;
}

bool IsWholeName(const Rule& rule) {
  return !rule.is_pattern() && IsDnsName(rule.text);
}

}  // namespace urlsieve::exporting
