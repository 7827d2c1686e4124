#include "url/wrapper_decoders.h"

#include <algorithm>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "base/strings.h"
#include "base/words.h"
#include "url/html_references.h"
#include "url/percent.h"

namespace urlsieve::url {
namespace {

constexpr size_t kNone = std::string_view::npos;

void AddBoth(std::string one, std::string other, Targets& targets) {
  if (other != one) targets.push_back(std::move(other));
  targets.push_back(std::move(one));
}

void UnwrapGoogleRedirect(const WrappedUrl& link, Targets& targets) {
  const auto add = [&](std::string target) {
    // Phishing links chain Google's redirectors by relative references.
    if (target.starts_with("//")) {
      target.insert(0, "https:");
    } else if (target.starts_with('/') || target.starts_with("amp/")) {
      target = Concat("https://", link.host, "/", target);
    }
    targets.push_back(std::move(target));
  };
  const std::vector<std::string_view> urls = link.Values("url");
  for (const std::string_view value : urls) add(DecodeOnce(value));
  for (const std::string_view value : link.Values("q")) {
    // Beside `url`, a `q` with no slash is the words that were searched for.
    std::string target = DecodeOnce(value);
    if (urls.empty() || target.find_first_of("/\\") != kNone) {
      add(std::move(target));
    }
  }
}

void UnwrapAmpPage(std::string_view page, const WrappedUrl& link,
                   Targets& targets) {
  const bool secure = page.starts_with("s/");
  std::string target =
      Concat(secure ? "https://" : "http://", page.substr(secure ? 2 : 0));
  // The viewer writes the page's own query into its path, escaped.
  if (target.contains("%3F")) targets.push_back(DecodeOnce(target));
  if (!link.raw_query.empty()) target += Concat("?", link.raw_query);
  targets.push_back(std::move(target));
}

// The N of "**X" in Proofpoint v3, or 0.
size_t RunLength(std::string_view text) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  if (text.size() < 3 || !text.starts_with("**")) return 0;
  const size_t digit = kDigits.find(text[2]);
  return digit == kNone ? 0 : digit + 2;
}

// Proofpoint v3 takes characters out of a link, leaves "*" for one of them and
// "**X" for a run of bytes, and lists them after the link in base64url.
std::string RestoreStars(std::string_view starred, std::string_view trailer) {
  std::string removed;
  if (!absl::WebSafeBase64Unescape(ToAbsl(trailer.substr(0, trailer.find('!'))),
                                   &removed)) {
    removed.clear();
  }
  std::string_view rest = removed;
  std::string target;
  for (size_t i = 0; i < starred.size(); ++i) {
    if (starred[i] != '*' || rest.empty()) {
      target += starred[i];
      continue;
    }
    size_t length = RunLength(starred.substr(i));
    if (length > 0) {
      i += 2;
    } else {
      do ++length;
      while (length < rest.size() && (rest[length] & 0xC0) == 0x80);
    }
    target += rest.substr(0, length);
    rest.remove_prefix(std::min(length, rest.size()));
  }
  return target;
}

void UnwrapProofpointV3(std::string_view body, Targets& targets) {
  constexpr std::string_view kEnd = "__;";
  const auto add = [&](size_t end) {
    const std::string_view starred = body.substr(0, end);
    const std::string_view trailer = body.substr(end + kEnd.size());
    AddBoth(RestoreStars(starred, trailer),
            RestoreStars(DecodeOnce(starred), trailer), targets);
  };
  const size_t first = body.find(kEnd);
  const size_t last = body.rfind(kEnd);
  if (first == kNone) {
    targets.emplace_back(body.substr(0, body.rfind("__")));
    return;
  }
  add(last);
  // An earlier end is a nested link's own, or else followed by a decoy.
  if (first != last && body.substr(0, first).find("/v3/__") == kNone) {
    add(first);
  }
}

}  // namespace

std::vector<std::string_view> WrappedUrl::Values(std::string_view name) const {
  std::vector<std::string_view> values;
  for (std::string_view rest = raw_query; !rest.empty();) {
    std::string_view value = TakeUntil(rest, '&');
    ConsumePrefix(value, "amp;");  // Links copied out of HTML keep it.
    if (value.empty() ||
        (value[0] != '%' && (value[0] | 0x20) != (name[0] | 0x20)))
      continue;
    const std::string_view key = TakeUntil(value, '=');
    if (!value.empty() &&
        (!key.contains('%') ? IsOneOf(key, {name})
                            : IsOneOf(DecodeOnce(key), {name}))) {
      values.push_back(value);
    }
  }
  return values;
}

void UnwrapAmpCache(const WrappedUrl& link, Targets& targets) {
  std::string_view page = link.path.substr(1);
  if (IsOneOf(TakeUntil(page, '/'), {"c", "i", "r", "v"})) {
    UnwrapAmpPage(page, link, targets);
  }
}

void UnwrapCheckPoint(const WrappedUrl& link, Targets& targets) {
  const size_t begin = link.raw_tail.find("/___");
  if (!link.path.starts_with("/v2/") || begin == kNone) return;
  const std::string_view body = link.raw_tail.substr(begin + 4);
  targets.emplace_back(body.substr(0, body.rfind("___.")));
}

void UnwrapGoogle(const WrappedUrl& link, Targets& targets) {
  std::string_view path = link.path;
  if (path == "/url" || path == "/url/") {
    UnwrapGoogleRedirect(link, targets);
  } else if (ConsumePrefix(path, "/amp/")) {
    UnwrapAmpPage(path, link, targets);
  }
  for (const std::string_view value : link.Values("adurl")) {
    targets.push_back(DecodeOnce(value));
  }
}

// The page's host is the first label, with "-" for a dot and "--" for a hyphen.
// What does not fit a label is in `_x_tr_hp`, and `_x_tr_enc` says which
// prefixes were put before it.
void UnwrapGoogleTranslate(const WrappedUrl& link, Targets& targets) {
  const auto first_value = [&link](std::string_view name) {
    const std::vector<std::string_view> values = link.Values(name);
    return values.empty() ? "" : DecodeOnce(values[0]);
  };
  std::string_view host = link.host;
  if (!ConsumeSuffix(host, ".translate.goog")) return;
  const std::string label = Concat(first_value("_x_tr_hp"), host);
  const std::string prefixes = first_value("_x_tr_enc");
  host = label;
  if (prefixes.contains('1')) ConsumePrefix(host, "1-");
  const bool is_idn = prefixes.contains('0') && ConsumePrefix(host, "0-");

  std::string target = Concat(
      "https://", is_idn ? "xn--" : "",
      absl::StrReplaceAll(ToAbsl(host), {{"--", "-"}, {"-", "."}}), link.path);
  char separator = '?';
  for (std::string_view rest = link.raw_query; !rest.empty();) {
    const std::string_view field = TakeUntil(rest, '&');
    if (field.starts_with("_x_tr_")) continue;
    target.append(1, std::exchange(separator, '&')).append(field);
  }
  targets.push_back(std::move(target));
}

// Its own decoder undoes HTML references in versions 1 and 2, and percent
// escapes in version 3. The link is screened with and without that step.
void UnwrapProofpoint(const WrappedUrl& link, Targets& targets) {
  constexpr std::string_view kV3 = "v3/__";
  if (link.path == "/v1/url" || link.path == "/v2/url") {
    for (const std::string_view value : link.Values("u")) {
      std::string escaped(value);
      if (link.path == "/v2/url") {
        std::ranges::replace(escaped, '-', '%');
        std::ranges::replace(escaped, '_', '/');
      }
      const std::string target = DecodeOnce(escaped);
      AddBoth(target, DecodeHtmlReferences(target), targets);
    }
  } else if (const size_t at = link.raw_tail.find(kV3);
             at < link.raw_tail.find_first_of("?#")) {
    // From the raw text: the link within has dot segments and a query too.
    UnwrapProofpointV3(link.raw_tail.substr(at + kV3.size()), targets);
  }
}

}  // namespace urlsieve::url
