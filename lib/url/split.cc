// No pattern here captures. Asked only where an anchored match ends, RE2 runs
// its DFA alone, which is ten times faster.
#include "url/split.h"

#include <re2/re2.h>

#include <algorithm>
#include <cstdint>

#include "base/status.h"
#include "url/address.h"

namespace urlsieve::url {
namespace {

// In UTF-8 mode, a character class would stop at an invalid byte.
constexpr RE2::CannedOptions kBytes = RE2::Latin1;

// All before the host: scheme, slashes and userinfo.
const LazyRE2 kWebLead = {R"((?i:https?|ftp|wss?):[/\\]*(?:[^/\\?#]*@)?)",
                          kBytes};
const LazyRE2 kSchemelessLead = {R"([/\\]*(?:[^/\\?#]*@)?)", kBytes};
const LazyRE2 kHostAndPort = {R"([^/\\?#]*)", kBytes};
const LazyRE2 kHost = {R"(\[[^\]]*\]?|[^:]*)", kBytes};
const LazyRE2 kPort = {R"((?::[0-9]*)?$)", kBytes};

const LazyRE2 kAnyScheme = {R"([a-zA-Z][a-zA-Z0-9+.-]*:)", kBytes};
const LazyRE2 kNameAndPort = {R"([^:]*:[0-9]+(?:[/\\?#]|$))", kBytes};
const LazyRE2 kOneSlash = {R"([/\\](?:[^/\\]|$))", kBytes};

const LazyRE2 kDefangedScheme = {R"((?i)hxxps?\[?:|[a-z]+\[://\])", kBytes};
const LazyRE2 kDefangedHttp = {R"((?i)^hxxp(s?:))", kBytes};
const LazyRE2 kDefangedDot = {R"((?i)\[(?:\.|dot)\])", kBytes};
const LazyRE2 kDefangedColon = {R"(\[(:|://)\])", kBytes};

// The start of `text` that `pattern` matches, if it does.
std::optional<std::string_view> Prefix(const LazyRE2& pattern,
                                       std::string_view text) {
  re2::StringPiece match;
  if (!pattern->Match({text.data(), text.size()}, 0, text.size(),
                      RE2::ANCHOR_START, &match, 1)) {
    return std::nullopt;
  }
  return text.substr(0, match.size());
}

bool IsSpaceOrControl(uint8_t byte) { return byte <= ' '; }

bool IsDeleted(char c) { return c == '\t' || c == '\r' || c == '\n'; }

// Leaves the port on the host.
absl::StatusOr<RawParts> SplitAuthority(std::string_view url) {
  RawParts parts;
  std::optional<std::string_view> lead = Prefix(kWebLead, url);
  if (lead) {
    parts.scheme = url.substr(0, url.find(':'));
  } else if (Prefix(kAnyScheme, url) && !Prefix(kNameAndPort, url)) {
    return absl::InvalidArgumentError("not a web scheme");
  } else if (Prefix(kOneSlash, url)) {
    return absl::InvalidArgumentError("a path with no host");
  } else {
    lead = Prefix(kSchemelessLead, url);
  }
  parts.has_userinfo = lead->ends_with('@');
  parts.host = *Prefix(kHostAndPort, url.substr(lead->size()));
  parts.tail = url.substr(lead->size() + parts.host.size());
  return parts;
}

// Only the scheme and the host count: a browser opens the marks anywhere else.
bool IsDefanged(std::string_view url, const absl::StatusOr<RawParts>& parts) {
  const bool has_web_scheme = parts.ok() && !parts->scheme.empty();
  if (!has_web_scheme && Prefix(kDefangedScheme, url)) return true;
  if (!parts.ok() || parts->host.find('[') == url.npos) return false;
  const re2::StringPiece host(parts->host.data(), parts->host.size());
  return RE2::PartialMatch(host, *kDefangedDot) ||
         RE2::PartialMatch(host, *kDefangedColon);
}

std::string Refang(std::string_view defanged) {
  std::string url(defanged);
  RE2::GlobalReplace(&url, *kDefangedDot, ".");
  RE2::GlobalReplace(&url, *kDefangedColon, R"(\1)");
  RE2::Replace(&url, *kDefangedHttp, R"(http\1)");
  return url;
}

absl::Status DropPort(std::string_view& host) {
  if (host.find(':') != host.npos) {
    const std::string_view name = *Prefix(kHost, host);
    if (!Prefix(kPort, host.substr(name.size()))) {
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
