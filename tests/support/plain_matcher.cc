#include "support/plain_matcher.h"

#include <arpa/inet.h>
#include <libpsl.h>
#include <regex.h>

#include <algorithm>
#include <bitset>
#include <ctime>
#include <sstream>
#include <stdexcept>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "support/files.h"
#include "url/unwrap.h"
#include "url/url.h"

namespace urlsieve::testing {
namespace {

// The family and then the bits, as text; nothing for a name.
std::string AddressBits(std::string host) {
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  const bool is_v6 = host.contains(':');
  std::vector<uint8_t> bytes(is_v6 ? 16 : 4);
  if (inet_pton(is_v6 ? AF_INET6 : AF_INET, host.c_str(), bytes.data()) != 1) {
    return "";
  }
  std::string bits = is_v6 ? "6" : "4";
  for (const uint8_t byte : bytes) bits += std::bitset<8>(byte).to_string();
  return bits;
}

// The bits that a range fixes; nothing if `entry` is not a range.
std::string RangeBits(const std::string& entry) {
  const size_t slash = entry.find('/');
  if (slash == std::string::npos) return "";
  const std::string bits = AddressBits(entry.substr(0, slash));
  for (size_t length = 0; length < bits.size(); ++length) {
    if (entry.substr(slash + 1) == std::to_string(length) &&
        bits.find('1', 1 + length) == std::string::npos) {
      return bits.substr(0, 1 + length);
    }
  }
  return "";
}

bool HasUpperCaseOutsideEscapes(const std::string& text) {
  for (size_t i = 0; i < text.size(); i += text[i] == '%' ? 3 : 1) {
    if (absl::ascii_isupper(text[i])) return true;
  }
  return false;
}

bool IsPublicSuffix(const std::string& host) {
  static const psl_ctx_t* const list = psl_latest(nullptr);
  return psl_is_public_suffix(list, host.c_str()) != 0;
}

bool IsPrivate(const std::string& host) {
  const std::string bits = AddressBits(host);
  return host == "localhost" ||
         (!bits.empty() &&
          std::ranges::any_of(
              std::array{"0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10",
                         "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12",
                         "192.168.0.0/16", "::/127", "fc00::/7", "fe80::/10"},
              [&](const char* range) {
                return bits.starts_with(RangeBits(range));
              }));
}

// The table's hosts, each with "www." too.
const std::vector<std::string>& MajorSites() {
  static const std::vector<std::string> kSites = [] {
    std::vector<std::string> sites;
    for (const std::string& line :
         ReadLines(SourcePath("lib/compile/major_sites.txt"))) {
      std::istringstream words(line.starts_with('#') ? "" : line);
      for (std::string site; words >> site;)
        sites.insert(sites.end(), {site, "www." + site});
    }
    return sites;
  }();
  return kSites;
}

// The sizes of the starts of `text` that `pattern` matches.
std::set<size_t> GlobEnds(const std::string& pattern, const std::string& text,
                          bool any_case) {
  std::set<size_t> ends = {0};
  for (const char c : pattern) {
    std::set<size_t> next;
    for (const size_t end : ends) {
      if (c == ' ') {
        for (size_t far = end; far <= text.size(); ++far) next.insert(far);
        break;
      }
      if (end < text.size() &&
          (text[end] == c || (any_case && absl::ascii_tolower(text[end]) ==
                                              absl::ascii_tolower(c)))) {
        next.insert(end + 1);
      }
    }
    ends = next;
  }
  return ends;
}

bool HostMatches(const std::string& pattern, bool host_only,
                 const std::string& host) {
  if (!pattern.contains(' ')) {
    return host == pattern || (!host_only && AddressBits(pattern).empty() &&
                               host.ends_with("." + pattern));
  }
  std::vector<std::string> wanted = absl::StrSplit(pattern, '.');
  std::vector<std::string> labels = absl::StrSplit(host, '.');
  for (; !wanted.empty() && !labels.empty();
       wanted.pop_back(), labels.pop_back()) {
    if (!GlobEnds(wanted.back(), labels.back(), false)
             .contains(labels.back().size())) {
      return false;
    }
  }
  return wanted.empty() && (labels.empty() || !host_only);
}

// By the C library, which shares nothing with RE2.
bool RegexMatches(const std::string& expression, const std::string& text) {
  regex_t regex;
  if (regcomp(&regex, expression.c_str(),
              REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0) {
    throw std::invalid_argument(expression);
  }
  const bool matches = regexec(&regex, text.c_str(), 0, nullptr, 0) == 0;
  regfree(&regex);
  return matches;
}

bool IsThreat(RuleKind kind) {
  return kind == RuleKind::kBlock || kind == RuleKind::kLog;
}

std::string WithoutScope(const std::string& rule) {
  if (rule.starts_with('=')) return rule.substr(1);
  return rule.starts_with("*.") ? rule.substr(2) : rule;
}

int Rank(Verdict verdict) {
  const std::array order = {Verdict::kClean, Verdict::kAllowed,
                            Verdict::kFlagged, Verdict::kBlocked};
  return std::ranges::find(order, verdict) - order.begin();
}

}  // namespace

std::string PlainMatcher::Describe(const Listing& listing) {
  const Details& details = listing.details;
  return absl::StrCat(WithoutScope(listing.rule), " in ", listing.feed,
                      listing.action == RuleKind::kLog ? " logs " : " blocks ",
                      details.threat, " ", details.reference, " ",
                      details.first_seen, " ", details.expires,
                      listing.overridden ? " overridden" : "",
                      listing.held_back.empty() ? "" : " held back");
}

bool PlainMatcher::Rule::MatchesLiteral(
    std::string url_path, const std::optional<std::string>& url_query) const {
  const auto starts = [this](const std::string& text,
                             const std::string& start) {
    return case_sensitive
               ? text.starts_with(start)
               : strncasecmp(text.c_str(), start.c_str(), start.size()) == 0;
  };
  if (!url_path.ends_with('/')) url_path += '/';
  if (!starts(url_path, path + "/")) return false;
  if (!query) return true;
  if (url_path.size() != path.size() + 1) return false;
  return query->empty() ||
         (url_query && starts(*url_query + "&", *query + "&"));
}

bool PlainMatcher::Rule::Matches(const std::string& url_host,
                                 std::string url_path,
                                 const std::optional<std::string>& url_query,
                                 const std::string& scheme) const {
  const std::string rest = url_query ? "?" + *url_query : "";
  if (!regex.empty())
    return RegexMatches(regex, scheme + "://" + url_host + url_path + rest);
  if (is_range) return AddressBits(url_host).starts_with(address_bits);
  if (!HostMatches(host, host_only, url_host)) return false;
  if ((path + query.value_or("")).find(' ') == std::string::npos) {
    return MatchesLiteral(url_path, url_query);
  }
  if (url_path.ends_with('/')) url_path.pop_back();
  for (const std::string& page : {url_path, url_path + "/"}) {
    if (query == "") {
      if (GlobEnds(path, page, !case_sensitive).contains(page.size()))
        return true;
      continue;
    }
    const std::string tail = page + rest;
    for (const size_t end :
         GlobEnds(query ? path + "?" + *query : path, tail, !case_sensitive)) {
      if (end == tail.size() || end == page.size() ||
          tail[end] == (end < page.size() ? '/' : '&')) {
        return true;
      }
    }
  }
  return false;
}

bool PlainMatcher::Rule::Overrides(const Rule& threat) const {
  const auto a = Specificity();
  const auto b = threat.Specificity();
  const bool is_as_specific = a[0] >= b[0] && a[1] >= b[1] && a[2] >= b[2];
  const bool is_own = says.feed == threat.says.feed;
  return says.kind == RuleKind::kProtect ||
         (says.kind == RuleKind::kAllow && is_as_specific) ||
         (says.kind == RuleKind::kException && is_own && is_as_specific) ||
         (says.kind == RuleKind::kWideException && is_own &&
          !threat.says.important);
}

bool PlainMatcher::Rule::IsHeldBackOn(const std::string& url_host) const {
  if (says.trusted) return false;
  const auto covers_front_page = [this](const std::string& site) {
    return Matches(site, "/", std::nullopt, "http");
  };
  if (!address_bits.empty() || host == "localhost") {
    return IsPrivate(url_host) && covers_front_page(url_host);
  }
  // The first test only saves time.
  const std::string end = host.substr(host.rfind(' ') + 1);
  return std::ranges::any_of(MajorSites(), [&](const std::string& site) {
    return site.ends_with(end) && covers_front_page(site);
  });
}

std::array<size_t, 3> PlainMatcher::Rule::Specificity() const {
  const auto size = [](const std::string& text) {
    return text.size() - std::ranges::count(text, ' ');
  };
  return {address_bits.empty() ? size(host) : address_bits.size() - 1,
          size(path), query ? 1 + size(*query) : 0};
}

std::string PlainMatcher::Rule::Text() const {
  if (!regex.empty()) return "/" + regex + "/";
  return absl::StrReplaceAll(host + path + (query ? "?" + *query : ""),
                             {{"*", "%2A"}, {" ", "*"}});
}

PlainMatcher::Rule PlainMatcher::Read(std::string entry) {
  Rule rule;
  if (entry[0] == '/' && entry[1] != '/') {
    rule.regex = entry.substr(1, entry.size() - 2);
    return rule;
  }
  rule.address_bits = RangeBits(entry);
  if (!rule.address_bits.empty()) {
    rule.is_range = true;
    rule.host = entry.ends_with("/32") && rule.address_bits[0] == '4'
                    ? entry.substr(0, entry.size() - 3)
                    : entry;
    return rule;
  }
  rule.host_only = entry.starts_with('=');
  const bool is_marked = entry.starts_with('.') || entry.starts_with("*.");
  if (rule.host_only || is_marked)
    entry.erase(0, entry.starts_with('*') ? 2 : 1);

  url::Url parsed(url::Url::Shortcuts::kOff);
  if (!parsed.Parse(entry).ok()) throw std::invalid_argument(entry);
  if (parsed.raw().scheme.empty()) {
    absl::StrReplaceAll({{"*", "~star~"}}, &entry);
  } else if (entry.ends_with("/*")) {
    entry.replace(entry.size() - 1, 1, "~star~");
  }
  if (!parsed.Parse(entry).ok()) throw std::invalid_argument(entry);
  const auto with_blanks = [](std::string_view part) {
    std::string text =
        absl::StrReplaceAll(std::string(part), {{"~star~", " "}});
    while (absl::StrReplaceAll({{"  ", " "}}, &text) > 0) {
    }
    return text;
  };
  rule.host = with_blanks(parsed.host());
  rule.address_bits = AddressBits(rule.host);
  rule.path = with_blanks(parsed.paths().resolved);
  if (rule.path.ends_with('/')) rule.path.pop_back();
  if (parsed.query()) rule.query = with_blanks(*parsed.query());
  while (!rule.query && rule.path.ends_with("/ "))
    rule.path.resize(rule.path.size() - 2);
  if (rule.path.empty() && !rule.query) {
    rule.host_only |=
        !is_marked && !rule.host.contains(' ') && IsPublicSuffix(rule.host);
    const size_t hash = entry.find('#');
    if (hash != std::string::npos && entry[hash + 1] == '!') rule.query = "";
  }
  rule.host_only &= rule.address_bits.empty();
  rule.case_sensitive = HasUpperCaseOutsideEscapes(rule.Text());
  return rule;
}

void PlainMatcher::Add(std::string entry, const Statement& statement) {
  Rule rule = Read(std::move(entry));
  rule.says = statement;
  const bool has_host =
      !rule.is_range && rule.regex.empty() && !rule.host.contains(' ');
  (has_host ? by_host_[rule.host] : others_).push_back(rule);
}

std::vector<const PlainMatcher::Rule*> PlainMatcher::RulesNear(
    const std::string& host) const {
  std::vector<const Rule*> rules;
  const bool is_address = !AddressBits(host).empty();
  for (const Rule& rule : others_) {
    if (is_address || !rule.is_range) rules.push_back(&rule);
  }
  for (size_t start = 0; start < host.size(); ++start) {
    if (start > 0 && host[start - 1] != '.') continue;
    const auto found = by_host_.find(host.substr(start));
    if (found == by_host_.end()) continue;
    for (const Rule& rule : found->second) rules.push_back(&rule);
  }
  return rules;
}

PlainMatcher::Answer PlainMatcher::Check(const std::string& url) const {
  url::Url parsed(url::Url::Shortcuts::kOff);
  if (!parsed.Parse(url).ok()) return {Verdict::kInvalid};
  const std::string canonical = parsed.ToString();
  const std::string scheme = canonical.substr(0, canonical.find(':'));
  const std::string host(parsed.host());
  const std::string path(parsed.paths().resolved);
  const std::string other_path(parsed.paths().unresolved);
  const std::optional<std::string> query(parsed.query());

  std::vector<const Rule*> threats;
  std::vector<const Rule*> allows;
  for (const Rule* rule : RulesNear(host)) {
    const int64_t expires = rule->says.details.expires;
    if (expires != 0 && expires <= std::time(nullptr)) continue;
    const bool first = rule->Matches(host, path, query, scheme);
    const bool second = other_path.empty()
                            ? first
                            : rule->Matches(host, other_path, query, scheme);
    if (IsThreat(rule->says.kind) && (first || second)) threats.push_back(rule);
    if (!IsThreat(rule->says.kind) && first && second) allows.push_back(rule);
  }
  std::ranges::sort(threats, [](const Rule* a, const Rule* b) {
    return b->Specificity() < a->Specificity();
  });

  Answer answer;
  std::array<size_t, 3> best{};
  for (const Rule* threat : threats) {
    const Statement& says = threat->says;
    const Listing listing{
        threat->Text(),
        says.feed,
        says.kind,
        says.details,
        std::ranges::any_of(
            allows,
            [&](const Rule* allow) { return allow->Overrides(*threat); }),
        threat->IsHeldBackOn(host) ? "held" : ""};
    answer.listings.insert(Describe(listing));
    Verdict verdict =
        says.kind == RuleKind::kLog ? Verdict::kFlagged : Verdict::kBlocked;
    if (listing.overridden || !listing.held_back.empty())
      verdict = Verdict::kAllowed;
    if (Rank(verdict) > Rank(answer.verdict)) {
      answer.verdict = verdict;
      answer.rules.clear();
      best = threat->Specificity();
    }
    if (verdict == answer.verdict && threat->Specificity() == best) {
      answer.rules.insert(listing.rule);
    }
  }

  std::vector<std::string> wrapped;
  url::Unwrap(host, path, parsed.StrippedTail(), wrapped);
  parsed.AppendOtherReadings(wrapped);
  for (const std::string& link : wrapped) {
    Answer inner = Check(link);
    answer.listings.merge(inner.listings);
    if (inner.verdict != Verdict::kInvalid &&
        Rank(inner.verdict) > Rank(answer.verdict)) {
      answer.verdict = inner.verdict;
      answer.rules = inner.rules;
    }
  }
  if (threats.empty() && parsed.LooksLikeProse() &&
      answer.verdict != Verdict::kBlocked) {
    return {Verdict::kInvalid};
  }
  return answer;
}

}  // namespace urlsieve::testing
