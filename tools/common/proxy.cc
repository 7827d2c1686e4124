#include "common/proxy.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "base/words.h"
#include "urlsieve/url.h"

namespace urlsieve {

bool HasOtherScheme(std::string_view url) {
  const std::string_view scheme = url.substr(0, url.find(':'));
  const auto fits = [](char c) {
    return absl::ascii_isalnum(c) || c == '+' || c == '-' || c == '_';
  };
  // With an underscore, "host:443" is likelier than Squid's "cache_object://".
  if (scheme.contains('_') && !url.substr(scheme.size()).starts_with("://"))
    return false;
  return scheme.size() < url.size() && url.size() <= kMaxUrlBytes &&
         absl::ascii_isalpha(url.front()) &&
         std::all_of(scheme.begin(), scheme.end(), fits) &&
         (scheme.contains('_') ||
          !Canonicalize(std::string(scheme) + "://host").ok());
}

bool HasAmbiguousHost(std::string_view url) {
  static constexpr ByteSet kEnds("/?#");
  const size_t colon = url.find(':');
  if (colon != url.npos && url.substr(colon).starts_with("://") &&
      !kEnds.AnyIn(url.substr(0, colon))) {
    static constexpr ByteSet kOurEnds("/?#\\");
    const std::string_view rest = url.substr(colon + 3);
    return rest.substr(kOurEnds.Find(rest)).starts_with('\\') ||
           url.substr(0, colon).contains('\\');
  }
  const size_t port = url.rfind(':');
  const bool is_connect =
      port != url.npos &&
      std::ranges::all_of(url.substr(port + 1), absl::ascii_isdigit);
  const std::string_view host =
      url.substr(0, is_connect ? port : kEnds.Find(url));
  return kEnds.AnyIn(host) || host.contains('\\');
}

bool IsPlainHost(std::string_view host) {
  static constexpr ByteSet kOdd("/?#\\@, \t");
  return !host.empty() && !kOdd.AnyIn(host);
}

std::string AsciiExcerpt(std::string_view text) {
  constexpr size_t kMaxBytes = 1000;
  std::string excerpt;
  for (const uint8_t byte : text) {
    if (excerpt.size() >= kMaxBytes) return excerpt + "...";
    if (absl::ascii_isprint(byte)) {
      excerpt += static_cast<char>(byte);
    } else {
      absl::StrAppendFormat(&excerpt, "%%%02X", byte);
    }
  }
  return excerpt;
}

std::string_view ThreatOf(const Result& result) {
  for (const Listing& listing : result.listings) {
    if (listing.stands() && !listing.details.threat.empty())
      return listing.details.threat;
  }
  return {};
}

std::vector<std::string> VerdictHeaders(const Result& result) {
  std::vector<std::string> headers;
  const auto add = [&headers](const char* start, std::string_view value) {
    if (!value.empty()) headers.push_back(start + AsciiExcerpt(value));
  };
  add("X-Urlsieve-Verdict: ", VerdictName(result.verdict));
  add("X-Urlsieve-Rule: ", result.rule);
  add("X-Urlsieve-Threat: ", ThreatOf(result));
  return headers;
}

}  // namespace urlsieve
