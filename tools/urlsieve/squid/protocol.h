// Squid's external ACL protocol: `[id ]url[ ...]` in, `[id ]OK|ERR|BH ...` out.
#ifndef URLSIEVE_TOOLS_SQUID_PROTOCOL_H_
#define URLSIEVE_TOOLS_SQUID_PROTOCOL_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "urlsieve/result.h"
#include "urlsieve/screener.h"

namespace urlsieve::cli::squid {

// Turns request lines, without their line ends, into one reply line each.
class Responder {
 public:
  // With `pass_unsure`, a maybe or an unreadable web URL is not blocked.
  explicit Responder(bool pass_unsure) : pass_unsure_(pass_unsure) {}

  // Appends the replies to `out`. The results last until the next call.
  std::span<const Result> Answer(const Screener& screener,
                                 std::span<const std::string_view> lines,
                                 std::string& out);

  // Appends BH replies, for when there is nothing to screen against.
  static void Decline(std::span<const std::string_view> lines,
                      std::string& out);

 private:
  void Read(std::span<const std::string_view> lines);
  void AppendReply(std::string_view url, const Result& result,
                   std::string& out) const;

  bool pass_unsure_;
  std::vector<std::string_view> channels_;
  std::vector<std::string_view> urls_;
  std::string decoded_;  // Holds the URLs that had escapes.
  std::vector<Result> results_;
};

}  // namespace urlsieve::cli::squid

#endif  // URLSIEVE_TOOLS_SQUID_PROTOCOL_H_
