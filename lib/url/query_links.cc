#include "url/query_links.h"

#include <algorithm>

#include "base/words.h"
#include "url/percent.h"
#include "url/unwrap.h"
#include "url/url.h"

namespace urlsieve::url {
namespace {

constexpr size_t kMaxLinks = 32;
// As far as "https://" goes when each of its bytes is escaped twice.
constexpr size_t kLongestStart = 40;

bool StartsLink(std::string_view text) {
  return text.starts_with("//") || IsOneOf(text.substr(0, 4), {"www."}) ||
         IsOneOf(text.substr(0, 5), {"http:"}) ||
         IsOneOf(text.substr(0, 6), {"https:"});
}

// How many rounds of percent-decoding show that `value` is a link, or zero.
int RoundsToLink(std::string_view value) {
  if (value.empty() || !kQueryLinkStarts.Has(value[0])) return 0;
  if (StartsLink(value)) return 1;
  if (!value.substr(0, 6).contains('%')) return 0;
  if (value.starts_with("https%3A")) return 1;  // As most are.
  std::string start(value.substr(0, kLongestStart));
  for (int rounds = 1; rounds <= 2; ++rounds) {
    start = DecodeOnce(start);
    if (StartsLink(start)) return rounds;
  }
  return 0;
}

bool IsSearch(std::string_view text) {
  if (!text.substr(0, text.find('?')).ends_with("/search")) return false;
  Url url;
  return url.Parse(text).ok() && IsWrapperHost(url.host());
}

void Append(std::string_view url, size_t limit, int depth,
            std::vector<std::string>& links) {
  size_t at = url.find('?');
  while (at != url.npos && (at = url.find('=', at)) != url.npos) {
    const std::string_view rest = url.substr(++at);
    const int rounds = RoundsToLink(rest);
    if (rounds == 0) continue;
    if (links.size() >= limit || IsSearch(url)) return;
    const std::string_view value = rest.substr(0, rest.find('&'));
    at += value.size();
    // Where the link's own query is not escaped, the rest may be part of it.
    if (value.size() < rest.size() && value.contains('?')) {
      links.emplace_back(rest);
    }
    std::string link = DecodeOnce(value);
    if (rounds == 2) link = DecodeOnce(link);
    links.push_back(link);
    if (depth < kMaxWrapDepth) Append(link, limit, depth + 1, links);
  }
}

}  // namespace

void AppendQueryLinks(std::string_view url, std::vector<std::string>& links) {
  Append(url, links.size() + kMaxLinks, 1, links);
}

}  // namespace urlsieve::url
