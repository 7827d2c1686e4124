#include "url/url.h"

#include "absl/strings/ascii.h"
#include "base/status.h"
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
  tail_.reset();
  const QuickHost quick = shortcuts_ ? FindQuickHost(text) : QuickHost();
  if (quick.found()) {
    raw_ = {.scheme = text.substr(0, quick.begin == 0 ? 0 : quick.begin - 3),
            .host = text.substr(quick.begin, quick.end - quick.begin),
            .tail = text.substr(quick.tail)};
    host_ = raw_.host;
    if (!quick.numeric) return absl::OkStatus();
  } else {
    URLSIEVE_ASSIGN(raw_, Split(text, buffers_.text));
  }
  URLSIEVE_TRY(CanonicalizeHost(raw_.host, buffers_.host));
  host_ = buffers_.host;
  return absl::OkStatus();
}

const Tail& Url::tail() {
  if (!tail_ && !(shortcuts_ && TakeCanonicalTail())) RewriteTail();
  return *tail_;
}

bool Url::TakeCanonicalTail() {
  std::string_view rest = raw_.tail;
  Tail tail;
  tail.path = rest.substr(0, CanonicalPathLength(rest));
  rest.remove_prefix(tail.path.size());
  if (rest.starts_with('?')) {
    tail.query = rest.substr(1, CanonicalQueryLength(rest.substr(1)));
    rest.remove_prefix(1 + tail.query->size());
  }
  if (rest.starts_with('#')) {
    raw_.tail = StripWhitespace(raw_.tail, buffers_.tail);
  } else if (!rest.empty()) {
    return false;
  }
  if (tail.path.empty()) tail.path = "/";
  tail_ = tail;
  return true;
}

void Url::RewriteTail() {
  raw_.tail = StripWhitespace(raw_.tail, buffers_.tail);
  const std::string_view text = raw_.tail.substr(0, raw_.tail.find('#'));
  const size_t mark = text.find('?');
  CanonicalizePath(text.substr(0, mark), buffers_.path,
                   buffers_.unresolved_path);
  tail_ = {buffers_.path, buffers_.unresolved_path, std::nullopt};
  if (mark == text.npos) return;
  CanonicalizeQuery(text.substr(mark + 1), buffers_.query);
  tail_->query = buffers_.query;
}

bool Url::LooksLikeProse() const {
  if (!raw_.scheme.empty()) return false;
  const bool passed_quick_check = host_.data() == raw_.host.data();
  return !passed_quick_check &&
         raw_.host.find_first_of(kProseMarks) != std::string_view::npos;
}

std::string Url::ToString() {
  const Tail& parts = tail();
  return Concat(
      raw_.scheme.empty() ? "http" : absl::AsciiStrToLower(ToAbsl(raw_.scheme)),
      "://", host_, parts.path, parts.query ? "?" : "",
      parts.query.value_or(""));
}

}  // namespace url

absl::StatusOr<std::string> Canonicalize(std::string_view url) {
  url::Url parsed;
  URLSIEVE_TRY(parsed.Parse(url));
  return parsed.ToString();
}

}  // namespace urlsieve
