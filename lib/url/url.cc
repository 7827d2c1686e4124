#include "url/url.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/fork.h"
#include "base/no_throw.h"
#include "base/status.h"
#include "base/words.h"
#include "url/address.h"
#include "url/defang.h"
#include "url/host.h"
#include "url/path.h"
#include "url/quick_check.h"
#include "urlsieve/url.h"

namespace urlsieve {
namespace url {

absl::Status Url::Parse(std::string_view text) {
  if (text.size() > kMaxUrlBytes) {
    return absl::InvalidArgumentError("longer than the limit of 2 MiB a URL");
  }
  tail_is_stripped_ = false;
  paths_ = {};
  query_.reset();
  trimmed_ = {};
  if (!text.empty() && !(absl::ascii_isgraph(text.front()) &&
                         absl::ascii_isgraph(text.back()))) [[unlikely]] {
    const std::string_view visible = Trim(text);
    const std::string_view after =
        text.substr(visible.data() + visible.size() - text.data());
    if (!std::ranges::all_of(after, absl::ascii_isascii)) trimmed_ = after;
    text = visible;
  }
  const QuickHost quick = shortcuts_ ? FindQuickHost(text) : QuickHost();
  if (quick.found()) {
    raw_ = {.scheme = text.substr(0, quick.begin == 0 ? 0 : quick.begin - 3),
            .host = text.substr(quick.begin, quick.end - quick.begin),
            .tail = text.substr(quick.tail)};
    host_ = raw_.host;
    if (!quick.numeric || IsDottedDecimal(host_)) return absl::OkStatus();
  }
  const NoFork no_fork;
  if (!quick.found()) {
    URLSIEVE_ASSIGN(raw_, Split(text, buffers_.text));
  }
  URLSIEVE_TRY(CanonicalizeHost(raw_.host, buffers_.host));
  host_ = buffers_.host;
  return absl::OkStatus();
}

std::string_view Url::StrippedTail() {
  if (!std::exchange(tail_is_stripped_, true)) {
    raw_.tail = StripWhitespace(raw_.tail, buffers_.tail);
  }
  return raw_.tail;
}

const Paths& Url::paths() {
  if (!paths_.resolved.empty()) return paths_;
  if (shortcuts_) {
    path_end_ = CanonicalPathLength(raw_.tail);
    const std::string_view rest = raw_.tail.substr(path_end_);
    if (rest.empty() || rest[0] == '?' || rest[0] == '#') {
      paths_.resolved = path_end_ == 0 ? "/" : raw_.tail.substr(0, path_end_);
      return paths_;
    }
  }
  const std::string_view tail = StrippedTail();
  path_end_ = tail.substr(0, tail.find('#')).substr(0, tail.find('?')).size();
  CanonicalizePath(tail.substr(0, path_end_), buffers_.path,
                   buffers_.unresolved_path);
  return paths_ = {buffers_.path, buffers_.unresolved_path};
}

std::optional<std::string_view> Url::query() {
  paths();
  if (query_ || !raw_.tail.substr(path_end_).starts_with('?')) return query_;
  if (shortcuts_) {
    const std::string_view rest = raw_.tail.substr(path_end_ + 1);
    const size_t size = CanonicalQueryLength(rest);
    if (size == rest.size() || rest[size] == '#') {
      return query_ = rest.substr(0, size);
    }
  }
  const std::string_view rest = StrippedTail().substr(path_end_ + 1);
  CanonicalizeQuery(rest.substr(0, rest.find('#')), buffers_.query);
  return query_ = buffers_.query;
}

bool Url::LooksLikeProse() const {
  if (!raw_.scheme.empty()) return false;
  return !PassedQuickCheck() &&
         raw_.host.find_first_of(kProseMarks) != std::string_view::npos;
}

void Url::AppendOtherReadings(std::vector<std::string>& readings) {
  const std::string_view tail = StrippedTail();
  if (raw_.may_be_defanged) {
    readings.push_back(Concat("http://", raw_.host, RefangEscapedDots(tail)));
  }
  // A browser keeps them. The empty fragment keeps them here too.
  if (!trimmed_.empty() && !tail.empty()) {
    std::string scratch;
    readings.push_back(Concat("http://", raw_.host, tail,
                              StripWhitespace(trimmed_, scratch), "#"));
  }
}

void Url::AppendTo(std::string& out) {
  for (const char c : raw_.scheme.empty() ? "http" : raw_.scheme)
    out += absl::ascii_tolower(c);
  const size_t host = out.append("://").size();
  out += host_;
  if (!PassedQuickCheck()) EscapeDefangMarks(out, host);
  out += paths().resolved;
  if (query()) out.append("?").append(*query());
}

std::string Url::ToString() {
  std::string text;
  AppendTo(text);
  return text;
}

}  // namespace url

absl::StatusOr<std::string> Canonicalize(std::string_view url) {
  return NoThrow([url]() -> absl::StatusOr<std::string> {
    url::Url parsed;
    URLSIEVE_TRY(parsed.Parse(url));
    return parsed.ToString();
  });
}

}  // namespace urlsieve
