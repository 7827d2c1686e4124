#include "update/key.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/file.h"
#include "base/status.h"
#include "update/catalogue.h"

namespace urlsieve::cli {
namespace {

// A feed could hold a shorter piece of a key by chance.
constexpr size_t kTellingBytes = 12;

std::string PercentEncoded(const std::string& text) {
  std::string out;
  for (const char c : text) {
    if (absl::ascii_isalnum(c) || std::string_view("-._~").contains(c)) {
      out += c;
    } else {
      absl::StrAppendFormat(&out, "%%%02X", static_cast<uint8_t>(c));
    }
  }
  return out;
}

// Errors name the setting and not its value, where a key may have been pasted.
absl::StatusOr<std::string> ReadKeyText(const FeedConfig& feed) {
  if (!feed.key_env.empty()) {
    if (const char* const value = std::getenv(feed.key_env.c_str()))
      return value;
    return absl::NotFoundError("the variable that `key_env` names is not set");
  }
  if (feed.key_file.empty())
    return absl::NotFoundError("needs a key: give `key_file` or `key_env`");
  const absl::StatusOr<File> file = File::Open(feed.key_file);
  URLSIEVE_TRY(About("`key_file`", file.status()));
  return file->ReadAll();
}

}  // namespace

bool NeedsKey(const FeedConfig& feed) {
  const auto has_mark = [](const std::string& text) {
    return text.contains(kKeyMark);
  };
  return has_mark(feed.download.url) ||
         std::ranges::any_of(feed.download.headers, has_mark);
}

absl::StatusOr<std::string> ReadKey(const FeedConfig& feed) {
  if (!NeedsKey(feed)) return "";
  URLSIEVE_ASSIGN(std::string key, ReadKeyText(feed));
  absl::StripAsciiWhitespace(&key);
  if (!key.empty() && std::ranges::all_of(key, absl::ascii_isprint)) return key;
  return absl::InvalidArgumentError("its key is not one line of ASCII");
}

remote::DownloadOptions WithKey(remote::DownloadOptions download,
                                const std::string& key) {
  absl::StrReplaceAll({{ToAbsl(kKeyMark), PercentEncoded(key)}}, &download.url);
  for (std::string& header : download.headers)
    absl::StrReplaceAll({{ToAbsl(kKeyMark), key}}, &header);
  return download;
}

// A quotation may be cut short or folded to lower case, so the key is known by
// its start, in any case.
std::string WithoutKey(std::string text, const std::string& key) {
  if (key.empty()) return text;
  for (const std::string& spelling : {key, PercentEncoded(key)}) {
    const std::string folded = absl::AsciiStrToLower(spelling);
    const std::string start = folded.substr(0, kTellingBytes / 2);
    for (size_t at = 0;; at += kKeyMark.size()) {
      const std::string rest = absl::AsciiStrToLower(text);
      at = rest.find(start, at);
      if (at == rest.npos) break;
      const auto same = std::ranges::mismatch(folded, rest.substr(at)).in1;
      text.replace(at, same - folded.begin(), kKeyMark);
    }
  }
  return text;
}

bool RepeatsKey(std::string_view bytes, const std::string& key) {
  return key.size() >= kTellingBytes &&
         (bytes.contains(key) || bytes.find(PercentEncoded(key)) != bytes.npos);
}

}  // namespace urlsieve::cli
