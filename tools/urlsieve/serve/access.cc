#include "serve/access.h"

#include <sodium/utils.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/file.h"
#include "base/status.h"
#include "base/words.h"

namespace urlsieve::cli::serve {
namespace {

absl::StatusOr<std::string> TokenIn(const std::string& path) {
  constexpr size_t kFewestBytes = 16;
  constexpr size_t kMostBytes = 4096;
  URLSIEVE_ASSIGN(const File file, File::Open(path));
  if (file.size() <= kMostBytes) {
    URLSIEVE_ASSIGN(const std::string text, file.ReadAll());
    const std::string_view token = Trim(text);
    if (token.size() >= kFewestBytes &&
        std::ranges::all_of(token, absl::ascii_isgraph)) {
      return std::string(token);
    }
  }
  return absl::InvalidArgumentError(
      Concat("a token must be one word of ", kFewestBytes, " to ", kMostBytes,
             " ASCII characters, as from `openssl rand -hex 32`"));
}

}  // namespace

absl::StatusOr<std::string> ReadToken(const std::string& path) {
  absl::StatusOr<std::string> token = TokenIn(path);
  URLSIEVE_TRY(About(path, token.status()));
  return token;
}

std::optional<Response> CheckToken(const Request& request,
                                   const std::string& token) {
  for (std::string_view value : request.Values("Authorization")) {
    const std::string_view scheme = TakeWord(value);
    value = Trim(value);
    if (IsOneOf(scheme, {"Bearer"}) && value.size() == token.size() &&
        sodium_memcmp(value.data(), token.data(), token.size()) == 0) {
      return std::nullopt;
    }
  }
  Response refusal =
      Refusal(401, "send the service's token as Authorization: Bearer TOKEN");
  refusal.headers = {"WWW-Authenticate: Bearer"};
  return refusal;
}

std::optional<Response> CheckHost(const Request& request) {
  static constexpr ByteSet kOfAddress("0123456789.");
  for (std::string_view value : request.Values("Host")) {
    const std::string_view host = TakeUntil(value, ':');
    if (host.contains('.') && kOfAddress.Span(host) < host.size()) {
      return Refusal(421,
                     "without --token-file, the Host header must be an address "
                     "or a name with no dot, such as localhost");
    }
  }
  return std::nullopt;
}

}  // namespace urlsieve::cli::serve
