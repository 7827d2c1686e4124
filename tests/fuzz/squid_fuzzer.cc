// Any line gets one reply that Squid can read, whatever batch it is in. Any URL
// that Squid has escaped gets the verdict of the URL itself, unless Squid would
// read its host otherwise.
#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "fuzz/require.h"
#include "squid/protocol.h"
#include "support/databases.h"
#include "urlsieve/screener.h"

namespace urlsieve::testing {
namespace {

using cli::squid::Responder;

// As Squid's %#>ru.
std::string Escape(std::string_view url) {
  constexpr std::string_view kUnsafe = "%<>\"#{}|\\^~[]`'";
  std::string escaped;
  for (const char c : url) {
    if (absl::ascii_isgraph(c) && kUnsafe.find(c) == kUnsafe.npos) {
      escaped += c;
    } else {
      absl::StrAppendFormat(&escaped, "%%%02X", static_cast<uint8_t>(c));
    }
  }
  return escaped;
}

void RequireWellFormed(std::string reply, std::string_view request) {
  Require(reply.size() < 32 << 10 && reply.ends_with('\n'));
  reply.pop_back();
  Require(std::all_of(reply.begin(), reply.end(), absl::ascii_isprint));
  Require(reply.find_first_of("\"\\") == reply.npos);
  std::vector<std::string> words = absl::StrSplit(reply, ' ');
  if (absl::ascii_isdigit(reply[0])) {
    Require(request.starts_with(words[0] + " "));
    words.erase(words.begin());
  }
  Require(words.at(0) == "OK" || words[0] == "ERR" || words[0] == "BH");
  for (size_t i = 1; i < words.size(); ++i) {
    Require(words[i].starts_with("message=") || words[i].starts_with("log="));
  }
}

void RequireSameVerdict(const Screener& screener, Responder& responder,
                        std::string_view url) {
  if (url == "-") return;  // Squid's mark for no value.
  const std::string request = "42 " + Escape(url) + " -";
  const std::string_view line = request;
  std::string reply;
  const Result expected = screener.Check(url);
  Require(Describe(responder.Answer(screener, {&line, 1}, reply)[0]) ==
          Describe(expected));
  if (expected.verdict == Verdict::kInvalid) return;
  if (reply.starts_with("42 OK ") && reply.ends_with("differently\n")) {
    // Only a backslash, or the port of a CONNECT, can make Squid read it so.
    const size_t before_port = url.find_last_not_of("0123456789");
    Require(url.contains('\\') || url.at(before_port) == ':');
    return;
  }
  Require(reply.starts_with(expected.verdict == Verdict::kBlocked ? "42 OK "
                                                                  : "42 ERR"));
}

void Fuzz(std::string_view input) {
  static const Screener screener(MakeDatabase(
      {"bad.example", "*.test", "files.example/a%20b?\"c\"", "192.0.2.0/24"},
      {"ok.bad.example"}));
  Responder responder(/*pass_unsure=*/input.size() % 2 == 0);
  std::vector<std::string_view> lines;
  std::string one_by_one;
  for (const absl::string_view piece :
       absl::StrSplit(absl::string_view(input.data(), input.size()), '\n')) {
    const std::string_view line =
        lines.emplace_back(piece.data(), piece.size());
    std::string reply;
    responder.Answer(screener, {&line, 1}, reply);
    RequireWellFormed(reply, line);
    one_by_one += reply;
    reply.clear();
    Responder::Decline({&line, 1}, reply);
    RequireWellFormed(reply, line);
    RequireSameVerdict(screener, responder, line);
  }
  std::string together;
  responder.Answer(screener, lines, together);
  Require(together == one_by_one);
}

}  // namespace
}  // namespace urlsieve::testing

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  urlsieve::testing::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
