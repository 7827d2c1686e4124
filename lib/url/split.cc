// Splitting captures nothing. Asked only where an anchored match ends, RE2 runs
// its DFA alone, which is several times faster.
#include "url/split.h"

#include <re2/re2.h>

#include <algorithm>
#include <cstdint>

#include "base/status.h"
#include "url/address.h"
#include "url/defang.h"

namespace urlsieve::url {
namespace {

// In UTF-8 mode, a character class would stop at an invalid byte.
class Regex : public RE2 {
 public:
  explicit Regex(const char* text) : RE2(text, RE2::Latin1) {}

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
  Regex web_lead{R"((?i:https?|ftp|wss?):[/\\]*(?:[^/\\?#]*@)?)"};
  Regex schemeless_lead{R"([/\\]*(?:[^/\\?#]*@)?)"};
  Regex host_and_port{R"([^/\\?#]*)"};
  Regex host{R"(\[[^\]]*\]?|[^:]*)"};
  Regex port{R"((?::[0-9]*)?$)"};

  Regex any_scheme{R"([a-zA-Z][a-zA-Z0-9+.-]*:)"};
  Regex name_and_port{R"([^:]*:[0-9]+(?:[/\\?#]|$))"};
  Regex one_slash{R"([/\\](?:[^/\\]|$))"};

  Regex defanged_scheme{R"((?i)hxxps?\[?:|[a-z]+\[://\])"};
  Regex escaped_dot{R"(\\\.[0-9A-Za-z\x80-\xFF])"};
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
  return parts.ok() && HasDefangMark(parts->host);
}

bool HasEscapedDot(const absl::StatusOr<RawParts>& parts) {
  return parts.ok() && parts->tail.starts_with("\\.") && !parts->host.empty() &&
         TheGrammar().escaped_dot.Prefix(parts->tail);
}

absl::Status DropPort(std::string_view& host) {
  const Grammar& grammar = TheGrammar();
  if (host.contains(':')) {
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
  const bool is_defanged = IsDefanged(url, parts);
  if (is_defanged) {
    url = scratch = Refang(url);
    parts = SplitAuthority(url);
  }
  // To a browser, the backslash starts the path. That is a reading only of a
  // live link to a host with a dot.
  if (HasEscapedDot(parts)) {
    parts->may_be_defanged = true;
    if (is_defanged || !parts->host.contains('.')) {
      url = scratch = Concat(url.substr(0, url.size() - parts->tail.size()),
                             RefangEscapedDots(parts->tail));
      parts = SplitAuthority(url);
    }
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
