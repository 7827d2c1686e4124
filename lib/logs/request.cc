#include "logs/request.h"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "base/words.h"
#include "feed/columns.h"
#include "io/date.h"
#include "url/address.h"

namespace urlsieve::logs {
namespace {

using Kind = Record::Kind;

constexpr size_t kNone = std::string_view::npos;
constexpr ByteSet kDigits("0123456789");
constexpr ByteSet kHostEnds("/?#");

bool IsZeek(const Values& values) { return values.Has(kZeekClient); }

bool IsSuricata(const Values& values) {
  return values.Has(kEventType) &&
         (values.Has(kSuricataMark) || values.Has(kDestination));
}

// Suricata gives some events in the direction of their packet. Where it does
// not say which that is, the lower port is taken for the server's.
bool IsReply(const Values& values) {
  if (values.Has(kDirection)) return values[kDirection] == "to_client";
  if (IsOneOf(values[kEventType], {"http", "tls"})) return false;
  const auto size = [&values](Role port) {
    return std::pair(values[port].size(), values[port]);
  };
  return size(kSourcePort) < size(kDestinationPort);
}

// Nearly every log writes "-" for no value.
std::string_view FirstOf(const Values& values,
                         std::initializer_list<Role> roles) {
  for (const Role role : roles) {
    if (values.Has(role) && values[role] != "-") return values[role];
  }
  return {};
}

std::string_view Join(std::initializer_list<std::string_view> pieces,
                      io::TextStore& store) {
  size_t size = 0;
  for (const std::string_view piece : pieces) size += piece.size();
  for (const std::string_view piece : pieces) {
    if (piece.size() == size) return piece;
  }
  char* const joined = store.Allocate(size);
  char* next = joined;
  for (const std::string_view piece : pieces) {
    next = std::ranges::copy(piece, next).out;
  }
  return {joined, size};
}

bool IsDigits(std::string_view text) {
  return !text.empty() && kDigits.Span(text) == text.size();
}

// As a proxy is asked: "http://host/" or "host:443".
bool NamesItsHost(std::string_view target) {
  if (target.starts_with("http://")) return true;
  const size_t colon = target.substr(0, kHostEnds.Find(target)).rfind(':');
  return colon != kNone && colon > 0 &&
         (target.substr(colon).starts_with("://") ||
          IsDigits(target.substr(colon + 1)));
}

// A server may answer a Host header whatever follows its colon.
std::string_view TidyHost(std::string_view host, io::TextStore& store) {
  const size_t colon = host.find(':');
  if (colon == kNone || host.starts_with('[')) return host;
  const std::string_view rest = host.substr(colon + 1);
  if (IsDigits(rest) || rest.starts_with("//")) return host;
  const std::string_view address = Join({"[", host, "]"}, store);
  return url::ParseHostAddress(address) ? address : host.substr(0, colon);
}

Request JoinTarget(std::string_view host, std::string_view target,
                   io::TextStore& store) {
  if (target == "*") target = {};
  if (NamesItsHost(target)) return {.url = target};
  if (host.empty()) return {target.empty() ? Kind::kNoUrl : Kind::kNoHost};
  const bool lacks_slash = !target.empty() && target[0] != '/';
  return {.url = Join({TidyHost(host, store), lacks_slash ? "/" : "", target},
                      store)};
}

// With no Host header or server name, the client went to the bare address.
std::string_view FindSensorHost(const Values& values, bool has_target) {
  if (IsZeek(values)) {
    const std::string_view host =
        FirstOf(values, {kHost, kQuery, kServerName, kSomeHost});
    const bool is_request = has_target || values.Has(kZeekTls);
    return host.empty() && is_request ? values[kZeekServer] : host;
  }
  if (values.Has(kHost)) return values[kHost];
  const bool is_request = has_target || values[kEventType] == "tls";
  if (!is_request) return {};
  return IsReply(values) ? values[kClient] : values[kDestination];
}

Request FindSensorRequest(const Values& values, io::TextStore& store) {
  const std::string_view target = FirstOf(values, {kTarget, kUrl});
  return JoinTarget(FindSensorHost(values, !target.empty()), target, store);
}

// And not a search, or a URL's query.
bool MayBeName(std::string_view query) {
  return query.contains('.') && query.find_first_of(" =") == kNone;
}

Request FindOtherRequest(const Values& values, io::TextStore& store) {
  std::string_view target = FirstOf(values, {kUrl, kTarget});
  const bool is_url =
      target.starts_with('/')
          ? target.starts_with("//") && values[kUrl] == target
          : target.substr(0, kHostEnds.Find(target)).contains('.');
  if (target.empty()) target = TargetOf(values[kRequestLine]);
  if (target.empty() && values[kPath].starts_with('/')) target = values[kPath];

  std::string_view query = FirstOf(values, {kQueryString});
  ConsumePrefix(query, "?");
  if (!query.empty() && !target.empty() && !target.contains('?')) {
    target = Join({target, "?", query}, store);
  }
  if (is_url) {
    // With no scheme, "index.php" could be a host or a path on the record's.
    const std::string_view site =
        FirstOf(values, {kHost, kSomeHost, kServerName});
    if (site.empty() || target.starts_with('/') || NamesItsHost(target) ||
        feed::IsHostOf(site, target)) {
      return {.url = target};
    }
    return {.url = target, .other_url = JoinTarget(site, target, store).url};
  }

  std::string_view host = FirstOf(values, {kHost});
  if (host.empty() && target.empty()) {
    host = MayBeName(values[kQuery]) ? values[kQuery]
                                     : FirstOf(values, {kServerName});
    if (host == "_") host = {};  // nginx's name for any host.
  }
  if (host.empty()) host = FirstOf(values, {kSomeHost, kServerName});
  if (host.empty() && !target.starts_with('/') && values[kUrl] == target &&
      !target.empty()) {
    return {.url = target};
  }
  const std::string_view other = FirstOf(values, {kOtherUrl});
  if (target.empty() && other.substr(0, other.find('?')).contains('.') &&
      !other.starts_with('/')) {
    return {
        .url = other,
        .other_url = host.empty() || feed::IsHostOf(host, other) ? "" : host};
  }
  return JoinTarget(host, target, store);
}

// A field that directly follows a host is joined to it as a request's target.
Request FillPattern(const Fields& fields, const Values& values,
                    io::TextStore& store) {
  std::string_view url = fields.literals()[0];
  bool has_value = false;
  for (size_t i = 0; i < fields.chosen().size(); ++i) {
    const auto role = static_cast<Role>(kPatternField + i);
    const std::string_view value =
        fields.is_column() ? values[role] : FirstOf(values, {role});
    has_value |= !value.empty();
    const size_t slashes = url.find("://");
    const std::string_view host =
        url.substr(slashes == kNone ? 0 : slashes + 3);
    const std::string_view before = fields.literals()[i];
    const bool follows_host =
        (before.empty() ? i > 0 : absl::ascii_isalnum(before.back())) &&
        !kHostEnds.AnyIn(host) && !value.empty() && value[0] != '.' &&
        value[0] != ':';
    if (!follows_host) {
      url = Join({url, value}, store);
    } else if (NamesItsHost(value)) {
      url = value;
    } else {
      const Request request = JoinTarget(host, value, store);
      if (request.kind != Kind::kUrl) return request;
      url = Join({url.substr(0, url.size() - host.size()), request.url}, store);
    }
    url = Join({url, fields.literals()[i + 1]}, store);
  }
  return has_value ? Request{.url = url} : Request{Kind::kNoUrl};
}

// Writes the log's escapes as a URL's. Zeek has undone those of the URL itself,
// so its '#' starts no fragment.
std::string_view Unescape(std::string_view url, bool is_decoded,
                          io::TextStore& store) {
  if (!url.contains('\\') && !(is_decoded && url.contains('#'))) {
    return url;
  }
  std::string plain;
  while (!url.empty()) {
    if (url.starts_with("\\x") && url.size() >= 4 &&
        absl::ascii_isxdigit(url[2]) && absl::ascii_isxdigit(url[3])) {
      plain.append("%").append(url.substr(2, 2));
      url.remove_prefix(4);
    } else if (is_decoded && ConsumePrefix(url, "#")) {
      plain += "%23";
    } else {
      if (url.starts_with("\\\\") || url.starts_with("\\\""))
        url.remove_prefix(1);
      plain += url[0];
      url.remove_prefix(1);
    }
  }
  return store.Keep(plain);
}

}  // namespace

Request FindRequest(const Fields& fields, const Values& values, bool is_escaped,
                    io::TextStore& store) {
  if (values.Has(kCell)) return {.url = values[kCell]};
  const bool is_sensor = IsZeek(values) || IsSuricata(values);
  Request request = !fields.chosen().empty()
                        ? FillPattern(fields, values, store)
                    : is_sensor ? FindSensorRequest(values, store)
                                : FindOtherRequest(values, store);
  if (is_sensor && request.kind == Kind::kNoUrl) return {Kind::kOtherEvent};
  if (is_escaped || IsZeek(values)) {
    request.url = Unescape(request.url, IsZeek(values), store);
  }
  return request;
}

std::string_view FindClient(const Values& values) {
  if (IsSuricata(values) && IsReply(values)) return values[kDestination];
  return FirstOf(values, {kZeekClient, kClient});
}

int64_t FindTime(const Values& values) {
  const std::string_view time = values[kTime];
  if (values.Has(kDate) && time.find(':') <= 2) {
    return io::ReadDate(Concat(values[kDate], " ", time)).seconds;
  }
  // The clock of a capture that Zeek has read may have started at 1970.
  int64_t seconds = 0;
  if (IsZeek(values) && time.find('.') <= 10 &&
      absl::SimpleAtoi(ToAbsl(time.substr(0, time.find('.'))), &seconds)) {
    return seconds;
  }
  return io::ReadDate(FirstOf(values, {kTime, kDate})).seconds;
}

std::string_view TargetOf(std::string_view request_line) {
  static constexpr ByteSet kMethod(
      "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
      "abcdefghijklmnopqrstuvwxyz-_");
  const std::string_view method = TakeWord(request_line);
  if (kMethod.Span(method) < method.size()) return {};
  return Trim(request_line.substr(0, request_line.rfind(" HTTP/")));
}

}  // namespace urlsieve::logs
