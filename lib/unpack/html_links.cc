#include "unpack/html_links.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "base/words.h"
#include "unpack/bare_names.h"
#include "url/html_references.h"
#include "urlsieve/url.h"

namespace urlsieve::unpack {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kMaxTagBytes = 1024;  // That are searched for a tag's name.

constexpr ByteSet kSpaces(" \t\r\n\f");
constexpr ByteSet kSlashes("/\\");

struct Attribute {
  std::string_view name;
  size_t begin = 0;  // Of the value.
  std::string_view value;
  bool is_quoted = false;
};

// The name before the "=" at `equals`.
std::string_view NameBefore(std::string_view markup, size_t equals) {
  static constexpr ByteSet kBeforeName(" \t\r\n\f/\"':.");
  size_t end = equals;
  while (end > 0 && kSpaces.Has(markup[end - 1])) --end;
  size_t begin = end;
  while (begin > 0 && absl::ascii_isalpha(markup[begin - 1])) --begin;
  return begin > 0 && kBeforeName.Has(markup[begin - 1])
             ? markup.substr(begin, end - begin)
             : "";
}

// Calls `visit` with each attribute that may hold a link, while it returns
// true.
template <typename Visit>
void ForEachAttribute(std::string_view markup, const Visit& visit) {
  static constexpr ByteSet kUnquotedEnds(" \t\r\n\f>");
  for (size_t at = markup.find('='); at != kNone; at = markup.find('=', at)) {
    Attribute attribute = {.name = NameBefore(markup, at++), .value = {}};
    // The last is of Office's relationships.
    if (!IsOneOf(attribute.name, {"href", "src", "action", "formaction",
                                  "background", "poster", "data", "content"}) &&
        attribute.name != "Target") {
      continue;
    }
    at += kSpaces.Span(markup.substr(at));
    std::string_view rest = markup.substr(at);
    attribute.is_quoted = rest.starts_with('"') || rest.starts_with('\'');
    if (attribute.is_quoted) {
      attribute.begin = ++at;
      attribute.value = rest.substr(1, rest.find(rest[0], 1) - 1);
    } else if (attribute.name.data()[-1] == '.') {
      continue;  // A script's "a.href=window.top".
    } else {
      attribute.begin = at;
      attribute.value = rest.substr(0, kUnquotedEnds.Find(rest));
      at += attribute.value.size();
    }
    if (!visit(attribute)) return;
  }
}

// The text from the start of the tag that `at` seems to be in, or nothing.
std::string_view TagBefore(std::string_view markup, size_t at) {
  const size_t size = std::min(at, kMaxTagBytes);
  const std::string_view before = markup.substr(at - size, size);
  const size_t open = before.find_last_of("<>");
  return open != kNone && before[open] == '<' ? before.substr(open) : "";
}

// What a browser keeps of an attribute's value.
std::string Clean(std::string_view value) {
  std::string text = url::DecodeHtmlReferences(value);
  std::erase_if(text,
                [](char c) { return c == '\t' || c == '\r' || c == '\n'; });
  std::string_view rest = text;
  while (!rest.empty() && static_cast<uint8_t>(rest[0]) <= ' ')
    rest.remove_prefix(1);
  return std::string(Trim(rest).substr(0, kMaxUrlBytes));
}

// The link in "5; url=LINK", or nothing.
std::string_view RefreshTarget(std::string_view content) {
  static constexpr ByteSet kDelay("0123456789.");
  static constexpr ByteSet kGap(" \f;,");
  const size_t delay = kDelay.Span(content);
  const size_t gap = kGap.Span(content.substr(delay));
  if (delay == 0 || gap == 0) return {};
  content.remove_prefix(delay + gap);
  if (IsOneOf(content.substr(0, 3), {"url"})) {
    std::string_view rest = Trim(content.substr(3));
    if (ConsumePrefix(rest, "=")) content = Trim(rest);
  }
  if (!content.starts_with('"') && !content.starts_with('\'')) return content;
  return content.substr(1, content.find(content[0], 1) - 1);
}

// The first <base> that is in no comment.
std::string FindBase(std::string_view markup) {
  std::string base;
  for (size_t at = markup.find('<'); at != kNone && base.empty();
       at = markup.find('<', at + 1)) {
    const std::string_view rest = markup.substr(at + 1);
    if (rest.starts_with("!--") && !rest.starts_with("!--[")) {
      at = markup.find("-->", at + 2);
      if (at == kNone) break;
    } else if (IsOneOf(rest.substr(0, 4), {"base"}) && rest.size() > 4 &&
               !absl::ascii_isalpha(rest[4])) {
      const std::string_view tag = rest.substr(0, rest.find('<'));
      ForEachAttribute(tag, [&base](const Attribute& attribute) {
        if (!IsOneOf(attribute.name, {"href"})) return true;
        const std::vector<std::string> urls =
            ResolveLink(Clean(attribute.value), "");
        if (!urls.empty()) base = urls[0];
        return false;
      });
    }
  }
  return base;
}

// With its colon, or zero if there is none.
size_t SchemeSize(std::string_view url) {
  size_t size = 0;
  while (size < url.size() && (absl::ascii_isalnum(url[size]) ||
                               url[size] == '+' || url[size] == '-'))
    ++size;
  return size > 0 && url.substr(size).starts_with(':') ? size + 1 : 0;
}

size_t HostEnd(std::string_view url) {
  static constexpr ByteSet kHostEnds("/\\?#");
  size_t end = SchemeSize(url);
  end += kSlashes.Span(url.substr(end));
  return end + kHostEnds.Find(url.substr(end));
}

// The screener resolves the dot segments.
std::string Join(std::string_view base, std::string_view relative) {
  const size_t host_end = HostEnd(base);
  const std::string_view path =
      base.substr(host_end, base.find_first_of("?#", host_end) - host_end);
  const std::string_view site = base.substr(0, host_end);
  if (kSlashes.Has(relative[0])) return Concat(site, relative);
  if (relative[0] == '?') return Concat(site, path, relative);
  return Concat(
      site, path.empty() ? "/" : path.substr(0, path.find_last_of("/\\") + 1),
      relative);
}

}  // namespace

std::vector<std::string> ResolveLink(std::string_view target,
                                     std::string_view base) {
  if (target.empty() || target[0] == '#') return {};
  if (const size_t scheme = SchemeSize(target); scheme > 0) {
    if (!IsOneOf(target.substr(0, scheme),
                 {"http:", "https:", "ftp:", "ws:", "wss:"}))
      return {};
    return {std::string(target)};
  }
  if (kSlashes.Span(target) >= 2) return {Concat("https:", target)};
  std::vector<std::string> urls;
  if (!base.empty()) urls.push_back(Join(base, target));
  // Mail programs, and gateways that rewrite links, supply the scheme.
  if (BareHostSize(target) > 0) urls.emplace_back(target);
  return urls;
}

absl::Status FindAttributeLinks(std::string_view markup, const Budget& budget,
                                Links& links) {
  const std::string base = FindBase(markup);
  size_t link_bytes = 0;
  absl::Status room;
  ForEachAttribute(markup, [&](const Attribute& attribute) {
    // An image in a data: URL is long, and no link.
    if (attribute.value.starts_with("data:")) return true;
    // In a script, as in "a.href = window.top", it is an expression.
    if (!attribute.is_quoted && !attribute.value.contains('/') &&
        TagBefore(markup, attribute.begin).empty()) {
      return true;
    }
    const std::string value = Clean(attribute.value);
    const std::string_view target =
        IsOneOf(attribute.name, {"content"}) ? RefreshTarget(value) : value;
    Link link = {.begin = attribute.begin,
                 .readings = ResolveLink(target, base)};
    if (link.readings.empty()) return true;

    const size_t lead = std::min(attribute.value.size(),
                                 target.size() < value.size()
                                     ? attribute.value.find(target.substr(0, 2))
                                     : kSpaces.Span(attribute.value));
    link.begin += lead;
    link.host_end =
        link.begin + std::max<size_t>(1, HostEnd(attribute.value.substr(lead)));
    if (value.size() != attribute.value.size() && attribute.value.contains('&'))
      link.encodings = kHtmlReferences;
    link_bytes += sizeof link + link.readings[0].size() + value.size();
    links.push_back(std::move(link));
    return (room = budget.CheckRoom(link_bytes)).ok();
  });
  return room;
}

}  // namespace urlsieve::unpack
