#include "compile/dialects.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "base/strings.h"
#include "base/words.h"
#include "url/host.h"

namespace urlsieve {
namespace {

// Fit for DNS, and so free of any byte that means something to a list's reader.
bool IsDnsName(std::string_view host) {
  static constexpr ByteSet kNameBytes(
      "abcdefghijklmnopqrstuvwxyz0123456789-_.");
  if (host.size() > 253 || kNameBytes.Span(host) < host.size() ||
      url::IsAddress(host)) {
    return false;
  }
  while (!host.empty()) {
    if (TakeUntil(host, '.').size() > 63) return false;
  }
  return true;
}

bool IsWholeName(const RuleParts& rule) {
  return rule.IsWholeHost() && IsDnsName(rule.host);
}

bool HasDot(const RuleParts& rule) {
  return rule.host.find('.') != rule.host.npos;
}

// Most readers of such a list take a name for its subdomains too.
bool Domain(const RuleParts& rule, std::string& out) {
  if (!IsWholeName(rule) || !HasDot(rule) || rule.host_only) return false;
  out += Concat(rule.host, "\n");
  return true;
}

bool Host(const RuleParts& rule, std::string& out) {
  if (!IsWholeName(rule) || !HasDot(rule)) return false;
  out += Concat("0.0.0.0 ", rule.host, "\n");
  return true;
}

// Not addresses: dstdomain is for names.
bool Squid(const RuleParts& rule, std::string& out) {
  if (!IsWholeName(rule)) return false;
  out += Concat(rule.host_only ? "" : ".", rule.host, "\n");
  return true;
}

bool RpzPolicy(const RuleParts& rule, std::string_view target,
               std::string& out) {
  // The zone's name is appended to each owner, and one that is too long spoils
  // the zone. A last label of "rpz-ip" or its kin is a trigger of another kind.
  constexpr size_t kMaxOwnerBytes = 200;
  if (!IsWholeName(rule) || rule.host.size() > kMaxOwnerBytes ||
      rule.host.substr(rule.host.rfind('.') + 1).starts_with("rpz-")) {
    return false;
  }
  out += Concat(rule.host, " CNAME ", target, "\n");
  if (!rule.host_only) out += Concat("*.", rule.host, " CNAME ", target, "\n");
  return true;
}

bool RpzBlock(const RuleParts& rule, std::string& out) {
  return RpzPolicy(rule, ".", out);
}

bool RpzException(const RuleParts& rule, std::string& out) {
  return RpzPolicy(rule, "rpz-passthru.", out);
}

bool IsCaseSensitive(std::string_view text) {
  for (size_t i = 0; i < text.size(); i += text[i] == '%' ? 3 : 1) {
    if (absl::ascii_isupper(text[i])) return true;
  }
  return false;
}

// All that can follow the host. A "^" after a path would do in one line, but
// it also matches the "(" of "/setup(1).exe", which "/setup" does not block.
std::vector<std::string> AdblockTails(const RuleParts& rule) {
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

bool AdblockFilters(const RuleParts& rule, std::string_view prefix,
                    std::string options, std::string& out) {
  static constexpr ByteSet kOperators("*^|$");
  const std::string_view query = rule.query.value_or("");
  if (rule.is_range || !(IsDnsName(rule.host) || url::IsAddress(rule.host)) ||
      kOperators.AnyIn(rule.path) || kOperators.AnyIn(query)) {
    return false;
  }
  if (prefix.empty() &&
      (IsCaseSensitive(rule.path) || IsCaseSensitive(query))) {
    options += options.empty() ? "$match-case" : ",match-case";
  }
  const std::vector<std::string> tails = AdblockTails(rule);
  for (const std::string_view anchor : {"||", "|http://", "|https://"}) {
    if ((anchor == "||") == rule.host_only) continue;
    for (const std::string& tail : tails) {
      out += Concat(prefix, anchor, rule.host, tail, options, "\n");
    }
  }
  return true;
}

bool AdblockBlock(const RuleParts& rule, std::string& out) {
  return AdblockFilters(rule, "", "", out);
}

bool AdblockException(const RuleParts& rule, std::string& out) {
  return AdblockFilters(rule, "@@", "", out);
}

bool AdblockFirmBlock(const RuleParts& rule, std::string& out) {
  return AdblockFilters(rule, "", "$important", out);
}

constexpr Dialect kDialects[] = {
    {.name = "domains", .header = "", .block = Domain},
    {.name = "hosts", .header = "", .block = Host},
    {.name = "adblock",
     .header = "[Adblock Plus 2.0]\n",
     .block = AdblockBlock,
     .exception = AdblockException,
     .firm_block = AdblockFirmBlock},
    {.name = "rpz",
     .header = "$TTL 300\n"
               "@ SOA localhost. root.localhost. 1 3600 600 604800 300\n"
               "@ NS localhost.\n",
     .block = RpzBlock,
     .exception = RpzException},
    {.name = "squid", .header = "", .block = Squid, .forbids_overlap = true},
};

}  // namespace

std::span<const Dialect> Dialects() { return kDialects; }

}  // namespace urlsieve
