// Splitting captures nothing. Asked only where an anchored match ends, RE2 runs
// its DFA alone, which is several times faster.
#include "url/split.h"

#include <re2/re2.h>

#include <algorithm>
#include <cstdint>

#include "base/status.h"
#include "url/address.h"

namespace urlsieve::url {
namespace {

// In UTF-8 mode, a character class would stop at an invalid byte.
class Pattern : public RE2 {
 public:
  explicit Pattern(const char* text) : RE2(text, RE2::Latin1) {}

  // The start of `text` that this matches, if it does.
  std::optional<std::string_view> Prefix(std::string_view text) const {
    re2::StringPiece match;
    if (!Match({text.data(), text.size()}, 0, text.size(), ANCHOR_START, &match,
               1)) {
      return std::nullopt;
    }
    return text.substr(0, match.size());
  }
};

struct Grammar {
  // A lead is all before the host: scheme, slashes and userinfo.
  Pattern web_lead{R"((?i:https?|ftp|wss?):[/\\]*(?:[^/\\?#]*@)?)"};
  Pattern schemeless_lead{R"([/\\]*(?:[^/\\?#]*@)?)"};
  Pattern host_and_port{R"([^/\\?#]*)"};
  Pattern host{R"(\[[^\]]*\]?|[^:]*)"};
  Pattern port{R"((?::[0-9]*)?$)"};

  Pattern any_scheme{R"([a-zA-Z][a-zA-Z0-9+.-]*:)"};
  Pattern name_and_port{R"([^:]*:[0-9]+(?:[/\\?#]|$))"};
  Pattern one_slash{R"([/\\](?:[^/\\]|$))"};

  Pattern defanged_scheme{R"((?i)hxxps?\[?:|[a-z]+\[://\])"};
  Pattern defanged_http{R"((?i)^hxxp(s?:))"};
  Pattern defanged_dot{R"((?i)\[(?:\.|dot)\])"};
  Pattern defanged_colon{R"(\[(:|://)\])"};
};

const Grammar& TheGrammar() {
  static const auto* const grammar = new Grammar;
  return *grammar;
}

bool IsSpaceOrControl(uint8_t byte) { return byte <= ' '; }

bool IsDeleted(char c) { return c == '\t' || c == '\r' || c == '\n'; }

// Leaves the port on the host.
absl::StatusOr<RawParts> SplitAuthority(std::string_view url) {
  const Grammar& grammar = TheGrammar();
  RawParts parts;
  std::optional<std::string_view> lead = grammar.web_lead.Prefix(url);
  if (lead) {
    parts.scheme = url.substr(0, url.find(':'));
  } else if (grammar.any_scheme.Prefix(url) &&
             !grammar.name_and_port.Prefix(url)) {
    return absl::InvalidArgumentError("not a web scheme");
  } else if (grammar.one_slash.Prefix(url)) {
    return absl::InvalidArgumentError("a path with no host");
  } else {
    lead = grammar.schemeless_lead.Prefix(url);
  }
  parts.has_userinfo = lead->ends_with('@');
  parts.host = *grammar.host_and_port.Prefix(url.substr(lead->size()));
  parts.tail = url.substr(lead->size() + parts.host.size());
  return parts;
}

// Only the scheme and the host count: a browser opens the marks anywhere else.
bool IsDefanged(std::string_view url, const absl::StatusOr<RawParts>& parts) {
  const Grammar& grammar = TheGrammar();
  const bool has_web_scheme = parts.ok() && !parts->scheme.empty();
  if (!has_web_scheme && grammar.defanged_scheme.Prefix(url)) return true;
  if (!parts.ok() || parts->host.find('[') == url.npos) return false;
  const re2::StringPiece host(parts->host.data(), parts->host.size());
  return RE2::PartialMatch(host, grammar.defanged_dot) ||
         RE2::PartialMatch(host, grammar.defanged_colon);
}

std::string Refang(std::string_view defanged) {
  const Grammar& grammar = TheGrammar();
  std::string url(defanged);
  RE2::GlobalReplace(&url, grammar.defanged_dot, ".");
  RE2::GlobalReplace(&url, grammar.defanged_colon, R"(\1)");
  RE2::Replace(&url, grammar.defanged_http, R"(http\1)");
  return url;
}

absl::Status DropPort(std::string_view& host) {
  const Grammar& grammar = TheGrammar();
  if (host.find(':') != host.npos) {
    const std::string_view name = *grammar.host.Prefix(host);
    if (!grammar.port.Prefix(host.substr(name.size()))) {
      return absl::InvalidArgumentError("the port is not a number");
    }
    host = name;
  }
  return host.empty() ? absl::InvalidArgumentError("no host")
                      : absl::OkStatus();
}

}  // namespace

std::string_view StripWhitespace(std::string_view text, std::string& scratch) {
  while (!text.empty() && IsSpaceOrControl(text.back())) text.remove_suffix(1);
  uint8_t lowest = 0xFF;  // With no early exit, the loop is vectorized.
  for (const uint8_t byte : text) lowest = std::min(lowest, byte);
  if (lowest > '\r') return text;
  scratch = text;
  std::erase_if(scratch, IsDeleted);
  return scratch;
}

absl::StatusOr<RawParts> Split(std::string_view url, std::string& scratch) {
  while (!url.empty() && IsSpaceOrControl(url.front())) url.remove_prefix(1);
  url = StripWhitespace(url, scratch);

  absl::StatusOr<RawParts> parts = SplitAuthority(url);
  if (IsDefanged(url, parts)) {
    url = scratch = Refang(url);
    parts = SplitAuthority(url);
  }
  if (!parts.ok() || parts->scheme.empty()) {
    const std::string_view bare = url.substr(0, url.find('#'));
    if (ParseIpv6(bare)) {
      scratch = Concat("[", bare, "]");
      return RawParts{.scheme = {}, .host = scratch, .tail = {}};
    }
  }
  if (parts.ok()) URLSIEVE_TRY(DropPort(parts->host));
  return parts;
}

}  // namespace urlsieve::url
