#include "unpack/bare_names.h"

#include <mutex>
#include <string>

#include "absl/strings/ascii.h"
#include "base/fork.h"
#include "base/words.h"
#include "compile/public_suffixes.h"
#include "extract/url_ends.h"
#include "extract/url_starts.h"
#include "feed/file_names.h"
#include "url/html_references.h"
#include "urlsieve/url.h"

namespace urlsieve::unpack {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kMaxNameBytes = 512;

// Of the letters beyond ASCII, only Latin, Greek and Cyrillic ones: other
// scripts put no space between a link and the next word.
bool StartsLetter(uint8_t byte) { return byte >= 0xC3 && byte <= 0xD4; }

bool IsInName(std::string_view text, size_t at) {
  const char byte = text[at];
  return absl::ascii_isalnum(byte) || byte == '-' || byte == '.' ||
         StartsLetter(byte) ||
         (at > 0 && StartsLetter(text[at - 1]) && (byte & 0xC0) == 0x80);
}

bool HasKnownTopLevel(std::string_view name) {
  std::string lower =
      absl::AsciiStrToLower(ToAbsl(name.substr(name.rfind('.'))));
  if (lower == ".com") return true;
  const NoFork no_fork(NoFork::kLoad);
  static auto* const suffixes = new PublicSuffixes;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  return suffixes->HasKnownTopLevel(lower);
}

// Where the name that has a dot at `dot` begins, or npos if it is the rest of
// an address, a path or a longer link.
size_t NameBegin(std::string_view text, size_t dot) {
  static constexpr ByteSet kJoiners("@/\\=%+&?#$");
  size_t begin = dot;
  while (begin > 0 && IsInName(text, begin - 1) && text[begin - 1] != '.')
    --begin;
  while (text[begin] == '-') ++begin;
  if (begin == dot) return kNone;
  if (begin == 0) return begin;
  const bool is_within_word =
      text[begin - 1] == '_' && begin > 1 && IsInName(text, begin - 2);
  return is_within_word || kJoiners.Has(text[begin - 1]) ? kNone : begin;
}

}  // namespace

size_t BareHostSize(std::string_view link) {
  size_t size = 0;
  while (size < std::min(link.size(), kMaxNameBytes) && IsInName(link, size))
    ++size;
  std::string_view name =
      link.substr(0, std::min(size, link.substr(0, size).find("..")));
  while (name.ends_with('.') || name.ends_with('-')) name.remove_suffix(1);
  const std::string_view rest = link.substr(name.size());
  if (!name.contains('.') || name[0] == '.' || rest.starts_with('@') ||
      rest.starts_with('_'))
    return 0;
  const bool has_path =
      rest.starts_with('/') ||
      (rest.size() > 1 && rest[0] == ':' && absl::ascii_isdigit(rest[1]));
  if (name.find_first_not_of("0123456789.") == kNone) {
    return has_path && std::ranges::count(name, '.') == 3 ? name.size() : 0;
  }
  return (has_path || !feed::MayBeFileName(name)) && HasKnownTopLevel(name)
             ? name.size()
             : 0;
}

void FindBareNames(std::string_view text, size_t offset, bool is_html,
                   Links& links) {
  std::vector<uint32_t> ends;
  for (size_t at = text.find('.'); at < text.size(); at = text.find('.', at)) {
    const size_t dot = at++;
    if (at == text.size() || text[at] == '.' || !IsInName(text, at)) continue;
    const size_t begin = NameBegin(text, dot);
    while (at < text.size() && IsInName(text, at) &&
           !text.substr(at).starts_with(".."))
      ++at;
    if (begin == kNone) {
      if (at < text.size() && text[at] != ',') at = extract::WordEnd(text, at);
      continue;
    }
    const size_t host_size = BareHostSize(text.substr(begin));
    if (host_size == 0) continue;
    const std::string_view word = text.substr(begin, kMaxUrlBytes);
    const bool has_tail = word.size() > host_size &&
                          IsOneOf(word.substr(host_size, 1), {"/", ":", "?"});
    const std::string_view written =
        word.substr(0, has_tail ? extract::WordEnd(word, 0) : host_size);
    at = std::max(at, begin + written.size());
    if (IsOneOf(written.substr(0, 4), {"www."}))
      continue;  // The extractor has it.

    const std::string url =
        is_html ? url::DecodeHtmlReferences(written) : std::string(written);
    extract::Candidate candidate;
    candidate.size = candidate.next_url = url.size();
    candidate.opener = begin > 0 ? text[begin - 1] : ' ';
    extract::FindUrlEnds(candidate, url, ends);
    Link& link = links.emplace_back();
    link.begin = offset + begin;
    link.host_end = link.begin + host_size;
    for (const uint32_t end : ends) link.readings.push_back(url.substr(0, end));
  }
}

}  // namespace urlsieve::unpack
