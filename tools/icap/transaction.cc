#include "icap/transaction.h"

#include <c_icap/debug.h>
#include <c_icap/service.h>
#include <c_icap/simple_api.h>

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "common/proxy.h"
#include "common/scan.h"
#include "icap/http_message.h"

namespace urlsieve::icap {
namespace {

constexpr size_t kBytesBeforeTrickle = 60 << 10;
constexpr size_t kBytesHeldForEachSent = 4 << 10;

Objection Doubt(Verdict verdict, const absl::Status& cause) {
  Objection objection;
  objection.result.verdict = verdict;
  objection.result.cause = cause;
  objection.explanation = std::string(cause.message());
  return objection;
}

}  // namespace

void Log(std::string_view text) {
  ci_debug_printf(1, "urlsieve: %s\n", AsciiExcerpt(text).c_str());
}

Transaction::Transaction(const Screener& screener, const Policy& policy,
                         ci_request* request)
    : screener_(screener),
      policy_(policy),
      request_(request),
      url_(RequestUrl(request)) {}

int Transaction::Preview(std::string_view start) {
  ci_req_lock_data(request_);
  if (ci_req_type(request_) == ICAP_REQMOD) {
    ScreenUrl();
  } else if (!ci_req_hasbody(request_)) {
    Conclude(Doubt(Verdict::kClean, absl::OkStatus()), /*passes=*/true);
  } else if (const absl::Status status =
                 CheckIsReadable(request_, policy_.max_body_bytes);
             !status.ok()) {
    ConcludeUnread(status);
  } else {
    bytes_ = start;
  }
  // Where the client takes no 204, c-icap itself sends the message back.
  return state_ == State::kPassing ? CI_MOD_ALLOW204 : CI_MOD_CONTINUE;
}

size_t Transaction::Receive(std::string_view bytes) {
  if (state_ == State::kBlocking) return bytes.size();
  if (state_ == State::kPassing && sent_ < bytes_.size()) return 0;
  if (state_ == State::kPassing) bytes_.erase(0, std::exchange(sent_, 0));
  bytes_ += bytes;
  if (state_ == State::kHolding && bytes_.size() > policy_.max_body_bytes)
    ConcludeUnread(TooLarge(policy_.max_body_bytes));
  if (state_ == State::kHolding && policy_.trickle && !is_trickling_ &&
      bytes_.size() >= kBytesBeforeTrickle) {
    StartTrickle();
  }
  return bytes.size();
}

int Transaction::Finish() {
  is_finished_ = true;
  if (state_ == State::kHolding) ScanBody(/*is_whole=*/true);
  const bool may_spare_body = ci_req_allow204(request_) && !is_trickling_ &&
                              !ci_req_sent_data(request_);
  return state_ == State::kPassing && may_spare_body ? CI_MOD_ALLOW204
                                                     : CI_MOD_DONE;
}

int Transaction::Send(std::span<char> out) {
  if (state_ == State::kHolding) {
    const size_t most =
        is_trickling_ ? bytes_.size() / kBytesHeldForEachSent : 0;
    out = out.first(std::min(out.size(), most - sent_));
  }
  if (sent_ == bytes_.size())
    return is_finished_ || state_ == State::kBlocking ? CI_EOF : 0;
  const size_t size = bytes_.copy(out.data(), out.size(), sent_);
  sent_ += size;
  return static_cast<int>(size);
}

void Transaction::ScreenUrl() {
  Objection objection = {screener_.Check(url_), url_};
  const Verdict verdict = objection.result.verdict;
  if (verdict != Verdict::kBlocked && HasAmbiguousHost(url_)) {
    return Conclude(
        Doubt(Verdict::kInvalid,
              absl::InvalidArgumentError(
                  "a proxy and a browser read its host differently")),
        /*passes=*/false);
  }
  if (verdict == Verdict::kInvalid)
    objection.explanation = std::string(objection.result.cause.message());
  const bool is_exempt = verdict == Verdict::kInvalid && HasOtherScheme(url_);
  Conclude(objection, is_exempt || MayPass(verdict));
}

// Of the start of a body, it concludes only that it is blocked.
void Transaction::ScanBody(bool is_whole) {
  ScanResult scan;
  const absl::Status status = WithDecoded(
      request_, bytes_, policy_.max_body_bytes, [&](std::string_view body) {
        scan = ScanBytes(screener_, body, /*max_findings=*/0);
      });
  if (!is_whole && scan.verdict != Verdict::kBlocked) return;
  if (!status.ok()) scan.unread.insert(scan.unread.begin(), {"", status});
  Objection gravest = Doubt(Verdict::kClean, absl::OkStatus());
  if (!scan.findings.empty()) {
    const KeptFinding& last = scan.findings.back();
    gravest = {last.result, last.url, last.part};
  }
  const bool passes = MayPass(gravest.result.verdict);
  if (passes && !scan.unread.empty())
    return ConcludeUnread(scan.unread[0].cause, scan.unread[0].part);
  Conclude(gravest, passes);
}

// Once its buffer of 64 KiB has filled, Squid reads no more of a download until
// its client gets something (Squid's bug 5352). So a few bytes go out before
// the verdict, from a start that has been scanned.
void Transaction::StartTrickle() {
  ScanBody(/*is_whole=*/false);
  if (state_ != State::kHolding) return;
  is_trickling_ = true;
  ci_req_unlock_data(request_);
}

bool Transaction::MayPass(Verdict verdict) const {
  return Passes(verdict) || (verdict != Verdict::kBlocked &&
                             policy_.pass_unsure && screener_.is_ready());
}

void Transaction::ConcludeUnread(const absl::Status& cause, std::string part) {
  Objection objection = Doubt(Verdict::kMaybe, cause);
  objection.part = std::move(part);
  Conclude(objection, policy_.pass_unread);
}

void Transaction::Conclude(const Objection& objection, bool passes) {
  const Result& result = objection.result;
  for (const std::string& header : VerdictHeaders(result))
    ci_icap_add_xheader(request_, header.c_str());
  if (result.verdict == Verdict::kMaybe && objection.explanation.empty())
    Log(Concat("maybe: ", result.cause.message()));
  state_ = passes ? State::kPassing : State::kBlocking;
  ci_req_unlock_data(request_);
  if (passes) return;
  if (is_trickling_) {
    // An ICAP error would count against the service, and Squid would suspend
    // it.
    Log(Concat("cut off ", url_, ": ", VerdictName(result.verdict), " ",
               result.rule, objection.explanation));
    return bytes_.resize(sent_);
  }

  bytes_ = BlockPage(url_, objection);
  ci_http_response_create(request_, /*has_reshdr=*/1, /*has_body=*/1);
  const std::string length = Concat("Content-Length: ", bytes_.size());
  for (const char* line :
       {"HTTP/1.1 403 Forbidden", "Content-Type: text/html; charset=utf-8",
        "Content-Security-Policy: default-src 'none'",
        "Cache-Control: no-store", length.c_str()}) {
    ci_http_response_add_header(request_, line);
  }
}

}  // namespace urlsieve::icap
