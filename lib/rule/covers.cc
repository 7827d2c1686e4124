#include "rule/covers.h"

#include <cstring>
#include <string>

#include "absl/strings/match.h"
#include "base/strings.h"
#include "base/words.h"
#include "url/host.h"
#include "url/percent.h"

namespace urlsieve::rule {
namespace {

constexpr size_t kNone = std::string_view::npos;

// Unlike std::string_view::find, memmem takes linear time.
size_t Find(std::string_view text, std::string_view piece) {
  if (piece.empty()) return 0;
  // Too few places to be worth memmem's setting up.
  if (text.size() <= 256) return text.find(piece);
  const void* const at =
      memmem(text.data(), text.size(), piece.data(), piece.size());
  return at == nullptr ? kNone : static_cast<const char*>(at) - text.data();
}

// Takes all up to the last wildcard off `pattern`, and the least that this can
// match off `text`. The earliest place for a piece is never a wrong one, so
// nothing is tried twice.
bool ConsumeToLastWildcard(std::string_view& pattern, std::string_view& text) {
  if (!ConsumePrefix(text, TakeUntil(pattern, kWildcard))) return false;
  while (pattern.contains(kWildcard)) {
    const std::string_view piece = TakeUntil(pattern, kWildcard);
    const size_t at = Find(text, piece);
    if (at == kNone) return false;
    text.remove_prefix(at + piece.size());
  }
  return true;
}

bool MatchesAll(std::string_view pattern, std::string_view label) {
  if (!pattern.contains(kWildcard)) return pattern == label;
  return ConsumeToLastWildcard(pattern, label) && label.ends_with(pattern);
}

std::string_view TakeLastLabel(std::string_view& name) {
  const size_t dot = name.rfind('.');
  const std::string_view label = name.substr(dot + 1);
  name = name.substr(0, dot == kNone ? 0 : dot);
  return label;
}

bool IsSelfOrParent(std::string_view parent, std::string_view host) {
  // An address has no subdomains, though a name can end like one.
  return ConsumeSuffix(host, parent) &&
         (host.empty() || (host.back() == '.' && !url::IsAddress(parent)));
}

bool CoversHost(const Rule& rule, std::string_view name,
                std::string_view host) {
  if (!name.contains(kWildcard)) {
    return rule.scope == Scope::kHostOnly ? name == host
                                          : IsSelfOrParent(name, host);
  }
  while (!name.empty()) {
    if (host.empty() || !MatchesAll(TakeLastLabel(name), TakeLastLabel(host))) {
      return false;
    }
  }
  return host.empty() || rule.scope != Scope::kHostOnly;
}

// Whether `text` is `start`, or goes on after it with `separator`.
bool Extends(std::string_view text, std::string_view start, char separator,
             bool any_case) {
  return (text.starts_with(start) ||
          (any_case &&
           absl::StartsWithIgnoreCase(ToAbsl(text), ToAbsl(start)))) &&
         (text.size() == start.size() || text[start.size()] == separator);
}

bool LiteralCoversTail(const Parts& rule, const Parts& url, bool any_case) {
  if (!Extends(url.path, rule.path, '/', any_case)) return false;
  if (!rule.query) return true;
  return url.path.size() == rule.path.size() &&
         (rule.query->empty() ||
          Extends(url.query.value_or(""), *rule.query, '&', any_case));
}

// A pattern ends where a literal rule does: with a segment of the path, or a
// parameter of the query. `tail` is a path, and a query if the URL has one.
bool PatternMatchesTail(std::string_view pattern, std::string_view tail) {
  const size_t query_size = tail.size() - std::min(tail.find('?'), tail.size());
  // The first '?' at the end stands for the page, with any query or none.
  if (pattern.find('?') == pattern.size() - 1) {
    pattern.remove_suffix(1);
    tail.remove_suffix(query_size);
    return MatchesAll(pattern, tail);
  }
  if (!ConsumeToLastWildcard(pattern, tail)) return false;
  if (tail.ends_with(pattern)) return true;
  const size_t path_size = tail.size() - std::min(query_size, tail.size());
  const std::string_view path = tail.substr(0, path_size);
  // An '&' ends a parameter only after the '?'.
  const size_t earliest = std::max(path_size, pattern.size());
  if (path.ends_with(pattern)) return true;
  std::string ended = std::string(pattern) + '/';
  if (Find(path, ended) != kNone) return true;
  ended.back() = '&';
  return earliest < tail.size() &&
         Find(tail.substr(earliest - pattern.size()), ended) != kNone;
}

bool CoversTail(const Rule& rule, const Parts& own, const Parts& url) {
  const std::string_view pattern = rule.text.substr(own.host.size());
  if (pattern.empty()) return true;
  if (!rule.is_pattern() || !pattern.contains(kWildcard)) {
    return LiteralCoversTail(own, url, !rule.IsCaseSensitive());
  }
  // Most URLs differ before the first wildcard, and need not be copied.
  std::string_view start = own.path.substr(0, own.path.find(kWildcard));
  ConsumeSuffix(start, "/");
  if (!absl::StartsWithIgnoreCase(ToAbsl(url.path), ToAbsl(start)))
    return false;
  // A slash at the end of the path does not count, so either spelling will do.
  std::string tail =
      Concat(url.path, "/", url.query ? "?" : "", url.query.value_or(""));
  if (!rule.IsCaseSensitive()) url::FoldCase(tail);
  return PatternMatchesTail(pattern, tail) ||
         PatternMatchesTail(pattern, tail.erase(url.path.size(), 1));
}

bool RangeCovers(const Rule& rule, std::string_view host) {
  const std::optional<url::AddressRange> address = url::ParseHostAddress(host);
  return address && rule.range.Contains(*address);
}

}  // namespace

Coverage Covers(const Rule& rule, url::Url& url) {
  if (rule.is_range()) {
    return RangeCovers(rule, url.host()) ? Coverage::kEveryPath
                                         : Coverage::kNone;
  }
  if (rule.text == url.host()) return Coverage::kEveryPath;
  const Parts own = rule.parts();
  if (!CoversHost(rule, own.host, url.host())) return Coverage::kNone;
  // The URL's path is made canonical only for a rule that has one.
  if (own.host.size() == rule.text.size()) return Coverage::kEveryPath;
  const auto covers = [&](std::string_view path) {
    ConsumeSuffix(path, "/");
    return CoversTail(rule, own, {url.host(), path, url.query()});
  };
  const url::Paths& paths = url.paths();
  const bool first = covers(paths.resolved);
  const bool second =
      paths.unresolved.empty() ? first : covers(paths.unresolved);
  if (first != second) return Coverage::kOnePath;
  return first ? Coverage::kEveryPath : Coverage::kNone;
}

bool Covers(const Rule& rule, const Parts& url) {
  if (rule.is_range()) return RangeCovers(rule, url.host);
  const Parts own = rule.parts();
  return rule.form != Form::kRegex && CoversHost(rule, own.host, url.host) &&
         CoversTail(rule, own, url);
}

bool Contains(const Rule& outer, const Rule& inner) {
  if (outer == inner) return true;
  if (outer.is_range() || inner.is_range()) {
    const std::optional<url::AddressRange> addresses = inner.Addresses();
    return outer.is_range() && addresses && outer.range.Contains(*addresses);
  }
  if (outer.is_pattern() || inner.form == Form::kRegex) return false;
  // No literal rule matches a wildcard, so `inner` can stand for its own URLs.
  const Parts parts = inner.parts();
  const bool has_subdomains =
      inner.scope != Scope::kHostOnly && !url::IsAddress(parts.host);
  if (outer.scope == Scope::kHostOnly && has_subdomains) return false;
  if (outer.parts().query && !parts.query) return false;
  if (outer.IsCaseSensitive() && !inner.IsCaseSensitive()) return false;
  return Covers(outer, parts);
}

bool MayOverlap(const Rule& a, const Rule& b) {
  if (a.is_siteless() || b.is_siteless()) return true;
  if (a.is_range() || b.is_range()) {
    const auto in_a = a.Addresses();
    const auto in_b = b.Addresses();
    return in_a && in_b && in_a->Overlaps(*in_b);
  }
  if (a.is_pattern() || b.is_pattern()) {
    const std::string_view host_a = HostOf(a.Anchor());
    const std::string_view host_b = HostOf(b.Anchor());
    const auto start_a = ToAbsl(a.Anchor().substr(host_a.size()));
    const auto start_b = ToAbsl(b.Anchor().substr(host_b.size()));
    return (IsSelfOrParent(host_a, host_b) || IsSelfOrParent(host_b, host_a)) &&
           (absl::StartsWithIgnoreCase(start_a, start_b) ||
            absl::StartsWithIgnoreCase(start_b, start_a));
  }
  const Parts of_a = a.parts();
  const Parts of_b = b.parts();
  return (CoversHost(a, of_a.host, of_b.host) ||
          CoversHost(b, of_b.host, of_a.host)) &&
         (LiteralCoversTail(of_a, of_b, /*any_case=*/true) ||
          LiteralCoversTail(of_b, of_a, /*any_case=*/true));
}

}  // namespace urlsieve::rule
