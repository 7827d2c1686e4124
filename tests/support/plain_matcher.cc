#include "support/plain_matcher.h"

#include <arpa/inet.h>
#include <libpsl.h>

#include <algorithm>
#include <bitset>
#include <stdexcept>

#include "absl/strings/ascii.h"
#include "url/unwrap.h"
#include "url/url.h"

namespace urlsieve::testing {
namespace {

// The family and then the bits, as text; nothing for a name.
std::string AddressBits(std::string host) {
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  const bool is_v6 = host.find(':') != std::string::npos;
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

}  // namespace

bool PlainMatcher::Rule::Matches(std::string url_path,
                                 std::optional<std::string> url_query) const {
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

std::array<size_t, 3> PlainMatcher::Rule::Specificity() const {
  return {address_bits.empty() ? host.size() : address_bits.size(), path.size(),
          query ? 1 + query->size() : 0};
}

std::string PlainMatcher::Rule::Text() const {
  return host + path + (query ? "?" + *query : "");
}

void PlainMatcher::Add(std::string entry, bool allow) {
  Rule rule;
  rule.allow = allow;
  rule.address_bits = RangeBits(entry);
  if (!rule.address_bits.empty()) {
    rule.host = entry.ends_with("/32") && rule.address_bits[0] == '4'
                    ? entry.substr(0, entry.size() - 3)
                    : entry;
    ranges_.push_back(rule);
    return;
  }
  rule.host_only = entry.starts_with('=');
  const bool is_wildcard = entry.starts_with('.') || entry.starts_with("*.");
  if (rule.host_only || is_wildcard) {
    entry.erase(0, entry.starts_with('*') ? 2 : 1);
  }

  url::Url parsed(url::Url::Shortcuts::kOff);
  if (!parsed.Parse(entry).ok()) throw std::invalid_argument(entry);
  rule.host = parsed.host();
  rule.address_bits = AddressBits(rule.host);
  rule.path = parsed.paths().resolved;
  if (rule.path.ends_with('/')) rule.path.pop_back();
  rule.query = parsed.query();
  if (rule.path.empty() && !rule.query) {
    rule.host_only |= !is_wildcard && IsPublicSuffix(rule.host);
    const size_t hash = entry.find('#');
    if (hash != std::string::npos && entry[hash + 1] == '!') rule.query = "";
  }
  rule.case_sensitive = HasUpperCaseOutsideEscapes(rule.Text());
  by_host_[rule.host].push_back(rule);
}

std::vector<const PlainMatcher::Rule*> PlainMatcher::RulesOn(
    const std::string& host) const {
  std::vector<const Rule*> rules;
  const std::string bits = AddressBits(host);
  for (const Rule& range : ranges_) {
    if (bits.starts_with(range.address_bits)) rules.push_back(&range);
  }
  for (size_t start = 0; start < host.size(); ++start) {
    if (start > 0 && (host[start - 1] != '.' || !bits.empty())) continue;
    const auto found = by_host_.find(host.substr(start));
    if (found == by_host_.end()) continue;
    for (const Rule& rule : found->second) {
      if (start == 0 || (!rule.host_only && rule.address_bits.empty())) {
        rules.push_back(&rule);
      }
    }
  }
  return rules;
}

PlainMatcher::Answer PlainMatcher::Check(const std::string& url) const {
  url::Url parsed(url::Url::Shortcuts::kOff);
  if (!parsed.Parse(url).ok()) return {Verdict::kInvalid};
  const url::Paths& paths = parsed.paths();
  const std::string path(paths.resolved);
  const std::string other_path(paths.unresolved.empty() ? path
                                                        : paths.unresolved);
  const std::optional<std::string> query(parsed.query());

  std::vector<const Rule*> blocks;
  std::vector<const Rule*> allows;
  for (const Rule* rule : RulesOn(std::string(parsed.host()))) {
    const bool first = rule->Matches(path, query);
    const bool second =
        other_path == path ? first : rule->Matches(other_path, query);
    if (rule->allow ? first && second : first || second) {
      (rule->allow ? allows : blocks).push_back(rule);
    }
  }
  Answer answer{blocks.empty() ? Verdict::kClean : Verdict::kAllowed};
  if (blocks.empty() && parsed.LooksLikeProse()) answer = {Verdict::kInvalid};
  std::erase_if(blocks, [&](const Rule* block) {
    return std::any_of(allows.begin(), allows.end(), [&](const Rule* allow) {
      const auto a = allow->Specificity();
      const auto b = block->Specificity();
      return a[0] >= b[0] && a[1] >= b[1] && a[2] >= b[2];
    });
  });
  std::sort(blocks.begin(), blocks.end(), [](const Rule* a, const Rule* b) {
    return std::pair(b->Specificity(), a->Text()) <
           std::pair(a->Specificity(), b->Text());
  });
  if (!blocks.empty()) answer = {Verdict::kBlocked, blocks[0]->Text()};

  std::vector<std::string> wrapped;
  url::Unwrap(parsed.host(), path, parsed.StrippedTail(), wrapped);
  for (const std::string& link : wrapped) {
    const Answer inner = Check(link);
    if (inner.verdict != Verdict::kInvalid && inner.verdict > answer.verdict) {
      answer = inner;
    }
  }
  return answer;
}

}  // namespace urlsieve::testing
