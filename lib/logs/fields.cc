#include "logs/fields.h"

#include <algorithm>
#include <utility>

#include "absl/strings/numbers.h"
#include "base/words.h"
#include "feed/headings.h"

namespace urlsieve::logs {
namespace {

// For each role, the best name first.
constexpr std::pair<Role, std::string_view> kKnownNames[] = {
    {kUrl,
     "url.full full_url url request_url httpRequest.requestUrl c-uri "
     "dest_url destination_url remote_url"},
    {kTarget,
     "http.url cs-uri request_uri url.original uri http.uri ClientRequestURI "
     "cs-uri-stem cs-uri-path uri_path url.path request_path "
     "ClientRequestPath"},
    {kPath, "path"},
    {kRequestLine, "request"},
    {kHost,
     "http.hostname http_host x-host-header cs-host url.domain request_host "
     "ClientRequestHost tls.sni quic.sni sni tls.client.server_name "
     "dns.queries.rrname dns.query.rrname dns.rrname dns.question.name qname "
     "query_name dest_host destination.domain"},
    {kSomeHost, "host vhost fqdn domain hostname"},
    {kServerName, "server_name"},
    {kQuery, "query"},
    {kQueryString, "cs-uri-query uri_query url.query query_string args"},
    {kZeekClient, "id.orig_h"},
    {kZeekServer, "id.resp_h"},
    {kZeekTls, "established"},
    {kEventType, "event_type"},
    {kSuricataMark, "flow_id stats.uptime"},
    {kDestination, "dest_ip"},
    {kTime,
     "ts timestamp time datetime time_iso8601 time_local event_time "
     "TimeGenerated EdgeStartTimestamp StartUTC"},
    {kDate, "date"},
    {kClient,
     "src_ip client_ip c-ip remote_addr source.ip client request.client_ip "
     "request.remote_ip httpRequest.remoteIp ClientHost remote_ip src "
     "source_address"},
    {kDirection, "direction"},
    {kSourcePort, "src_port"},
    {kDestinationPort, "dest_port"},
};

// Zero if it is a name.
size_t NumberOf(std::string_view field) {
  size_t number = 0;
  return absl::SimpleAtoi(ToAbsl(field), &number) ? number : 0;
}

Use PatternField(size_t index) {
  return {static_cast<Role>(kPatternField + index)};
}

}  // namespace

std::string Fold(std::string_view name) {
  std::string folded = feed::Normalize(name);
  std::erase(folded, ' ');
  return folded;
}

absl::StatusOr<Fields> Fields::Choose(std::string_view pattern,
                                      std::string_view column) {
  Fields fields;
  if (!pattern.empty()) {
    if (!column.empty()) {
      return absl::InvalidArgumentError("give --url or --column, not both");
    }
    absl::Status malformed = absl::InvalidArgumentError(
        Concat("--url ", pattern, ": name 1 to ", kMaxPatternFields,
               " fields in braces, as in '{host}{uri}'"));
    while (pattern.contains('{')) {
      fields.literals_.emplace_back(TakeUntil(pattern, '{'));
      if (!pattern.contains('}')) return malformed;
      fields.chosen_.emplace_back(TakeUntil(pattern, '}'));
      if (Fold(fields.chosen_.back()).empty()) return malformed;
    }
    fields.literals_.emplace_back(pattern);
    if (fields.chosen_.empty() || fields.chosen_.size() > kMaxPatternFields) {
      return malformed;
    }
  } else if (!column.empty()) {
    fields.chosen_.emplace_back(column);
    fields.literals_.resize(2);
    fields.is_column_ = true;
  }

  for (size_t i = 0; i < fields.chosen_.size(); ++i) {
    if (NumberOf(fields.chosen_[i]) != 0) continue;
    fields.names_.push_back({Fold(fields.chosen_[i]), PatternField(i)});
  }
  for (auto [role, names] : kKnownNames) {
    if (role < kPatternField && !fields.chosen_.empty()) continue;
    for (uint8_t rank = 0; !names.empty(); ++rank) {
      fields.names_.push_back({Fold(TakeWord(names)), {role, rank}});
    }
  }
  return fields;
}

size_t Fields::last_number() const {
  size_t last = 0;
  for (const std::string& field : chosen_)
    last = std::max(last, NumberOf(field));
  return last;
}

Uses Fields::UsesOfName(std::string_view name) const {
  const std::string wanted = Fold(name);
  Uses uses;
  for (const auto& [folded, use] : names_) {
    if (folded == wanted) uses.push_back(use);
  }
  const bool is_link = wanted.ends_with("url") || wanted.ends_with("uri") ||
                       wanted.ends_with("link") || wanted.ends_with("site");
  if (is_link && uses.empty() && chosen_.empty() &&
      feed::ClassifyHeading(name) >= feed::Heading::kCompound) {
    uses.push_back({kOtherUrl});
  }
  return uses;
}

Uses Fields::UsesOfNumber(size_t number) const {
  Uses uses;
  for (size_t i = 0; i < chosen_.size(); ++i) {
    if (NumberOf(chosen_[i]) == number) uses.push_back(PatternField(i));
  }
  return uses;
}

bool Fields::HasNameUnder(std::string_view name) const {
  return std::ranges::any_of(names_, [start = Fold(name)](const Name& known) {
    return known.folded.starts_with(start);
  });
}

bool Fields::HoldsUrl(std::string_view name) const {
  return std::ranges::any_of(UsesOfName(name),
                             [](Use use) { return use.role < kQueryString; });
}

}  // namespace urlsieve::logs
