#ifndef URLSIEVE_TOOLS_ICAP_TRANSACTION_H_
#define URLSIEVE_TOOLS_ICAP_TRANSACTION_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "icap/block_page.h"
#include "urlsieve/screener.h"

struct ci_request;

namespace urlsieve::icap {

struct Policy {
  uint64_t max_body_bytes = uint64_t{64} << 20;
  bool pass_unsure = false;  // A maybe, or a URL that cannot be read.
  bool pass_unread = false;  // A body that cannot be read whole.
  bool trickle = true;       // See Transaction::StartTrickle().
};

// Writes one line to c-icap's ServerLog.
void Log(std::string_view text);

// One REQMOD or RESPMOD. The methods that return int give c-icap's codes.
class Transaction {
 public:
  Transaction(const Screener& screener, const Policy& policy,
              ci_request* request);

  // Takes the headers and the start of the body.
  int Preview(std::string_view start);

  // Takes more of the body, and says how much it has taken.
  size_t Receive(std::string_view bytes);

  // Called once all the body has come.
  int Finish();

  // Fills some of `out`, and says how much, or that it has sent all.
  int Send(std::span<char> out);

 private:
  enum class State { kHolding, kPassing, kBlocking };

  void ScreenUrl();
  void ScanBody(bool is_whole);
  void StartTrickle();
  bool MayPass(Verdict verdict) const;
  void ConcludeUnread(const absl::Status& cause, std::string part = {});
  void Conclude(const Objection& objection, bool passes);

  const Screener& screener_;
  const Policy& policy_;
  ci_request* const request_;
  const std::string url_;
  State state_ = State::kHolding;
  std::string bytes_;  // The body that is held, or the block page.
  size_t sent_ = 0;
  bool is_trickling_ = false;
  bool is_finished_ = false;
};

}  // namespace urlsieve::icap

#endif  // URLSIEVE_TOOLS_ICAP_TRANSACTION_H_
