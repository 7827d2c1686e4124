#include "db/rule.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "url/address.h"
#include "url/host.h"
#include "url/quick_check.h"
#include "url/url.h"

namespace urlsieve::db {
namespace {

bool Consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view FragmentOf(std::string_view tail) {
  return tail.substr(std::min(tail.find('#'), tail.size()));
}

// Takes a scope's mark off the front of `entry`.
Scope ConsumeScope(std::string_view& entry) {
  if (Consume(entry, "=")) return Scope::kHostOnly;
  // "./file.txt" and "...more" are not wildcards.
  const bool is_dot_wildcard =
      entry.size() > 1 && entry[0] == '.' && entry[1] != '.' && entry[1] != '/';
  if (Consume(entry, is_dot_wildcard ? "." : "*.")) return Scope::kWildcard;
  return Scope::kDomain;
}

// Refuses text that parses as a URL, but that nobody meant as one.
absl::Status CheckIsEntry(const url::Url& parsed, Scope scope) {
  const url::RawParts& raw = parsed.raw();
  if (parsed.host() == ".") return absl::InvalidArgumentError("no host");
  // With a scheme too: no such host resolves, and the rule would be printed
  // without its scheme.
  if (parsed.LooksLikeProse() ||
      parsed.host().find_first_of(url::kProseMarks) != raw.host.npos) {
    return absl::InvalidArgumentError("a table row or prose");
  }
  if (!raw.scheme.empty()) return absl::OkStatus();
  if (raw.has_userinfo && raw.tail.empty()) {
    return absl::InvalidArgumentError("an e-mail address");
  }
  // A number is a word too, though it parses as a dotted address.
  const bool is_word =
      url::IsAddress(parsed.host())
          ? raw.host.find_first_of(".:") == raw.host.npos
          : scope == Scope::kDomain && IsOneLabel(parsed.host());
  return is_word ? absl::InvalidArgumentError("a word with no dot")
                 : absl::OkStatus();
}

absl::StatusOr<ParsedEntry> ParseUrlEntry(std::string_view entry, Scope scope,
                                          std::string& scratch) {
  url::Url parsed;
  URLSIEVE_TRY(parsed.Parse(entry));
  URLSIEVE_TRY(CheckIsEntry(parsed, scope));
  std::string_view host = parsed.host();
  std::string under_wildcard;
  if (Consume(host, "*.")) {
    // What is left may spell an address.
    URLSIEVE_TRY(url::CanonicalizeHost(host, under_wildcard));
    host = under_wildcard;
    scope = Scope::kWildcard;
  }
  // Such a rule would match nothing that was meant, and read back as another.
  if (host.starts_with('=') || host.find('*') != host.npos) {
    return absl::InvalidArgumentError("a pattern in the host");
  }

  std::string_view path = parsed.paths().resolved;
  if (path.ends_with('/')) path.remove_suffix(1);
  std::optional<std::string_view> query = parsed.query();
  const bool is_root = path.empty() && !query;
  const bool names_one_file =
      is_root && FragmentOf(parsed.StrippedTail()).starts_with("#!");
  if (names_one_file) query = "";

  scratch.assign(host).append(path);
  if (query) scratch.append("?").append(*query);
  const bool is_address = url::IsAddress(host);
  if (is_address) {
    // Only "=" keeps the page 192.0.2.0/24 from reading back as a range.
    scope = url::ParseRange(scratch) ? Scope::kHostOnly : Scope::kDomain;
  } else if (scope == Scope::kDomain && !is_root && IsOneLabel(host)) {
    scope = Scope::kWildcard;
  }
  return ParsedEntry{
      .rule = {scratch, scope},
      .narrowed_to_root_page = names_one_file,
      .whole_site = is_root && !is_address && scope == Scope::kDomain};
}

}  // namespace

std::string_view HostOf(std::string_view text) {
  text = text.substr(0, text.find('/'));
  return text.substr(0, text.find('?'));
}

void AppendRule(const Rule& rule, std::string& out) {
  if (rule.scope == Scope::kHostOnly) out += '=';
  if (rule.scope == Scope::kWildcard) out += "*.";
  out += rule.text;
}

std::string PrintRule(const Rule& rule) {
  std::string text;
  AppendRule(rule, text);
  return text;
}

absl::StatusOr<ParsedEntry> ParseEntry(std::string_view entry,
                                       std::string& scratch) {
  entry = FromAbsl(absl::StripAsciiWhitespace(ToAbsl(entry)));
  const Scope scope = ConsumeScope(entry);
  // Most entries are a canonical host and nothing else.
  if (const url::QuickHost quick = url::FindQuickHost(entry);
      quick.found() && quick.begin == 0 && quick.end == entry.size()) {
    if (!quick.numeric) {
      return ParsedEntry{.rule = {entry, scope},
                         .whole_site = scope == Scope::kDomain};
    }
    if (url::IsDottedDecimal(entry)) {
      return ParsedEntry{.rule = {entry, Scope::kDomain}};
    }
  }
  if (scope != Scope::kHostOnly) {
    if (const auto range = url::ParseRange(entry)) {
      scratch = url::ToString(*range);
      return ParsedEntry{.rule = {scratch, range->IsSingle() ? Scope::kDomain
                                                             : Scope::kRange}};
    }
  }

  URLSIEVE_ASSIGN(const ParsedEntry parsed,
                  ParseUrlEntry(entry, scope, scratch));
  if (parsed.rule.text.size() > kMaxRuleBytes) {
    return absl::InvalidArgumentError("longer than the limit of 64 KiB a rule");
  }
  return parsed;
}

}  // namespace urlsieve::db
