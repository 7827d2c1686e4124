#include "unpack/text.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/search.h"
#include "base/status.h"
#include "base/words.h"
#include "io/decoders.h"
#include "unpack/bare_names.h"
#include "unpack/embedded.h"
#include "unpack/html_links.h"

namespace urlsieve::unpack {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool NeedsConverting(std::string_view charset, std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    return true;
  if (IsOneOf(charset, {"", "utf-8", "us-ascii"})) return false;
  const bool extends_ascii =
      IsOneOf(charset.substr(0, 8), {"iso-8859", "windows-"});
  uint8_t bits = 0;  // With no early exit, the loop is vectorized.
  for (const uint8_t byte : bytes) bits |= byte;
  return !extends_ascii || bits >= 0x80;
}

// Mail programs show text in a character set that they do not know as it is.
absl::StatusOr<std::string_view> ToUtf8(const Label& label,
                                        std::string_view bytes,
                                        Held& converted) {
  if (!NeedsConverting(label.charset, bytes)) return bytes;
  auto raw = std::make_unique<io::Buffer>(io::MemorySource(bytes));
  raw->Peek(3);
  const auto text = io::DecodeText(std::move(raw), label.charset);
  if (!text.ok()) return bytes;
  for (io::Buffer& buffer = **text; !buffer.Peek(1).empty();
       buffer.Consume(buffer.data().size())) {
    URLSIEVE_TRY(converted.Append(buffer.data()));
  }
  return converted.bytes();
}

std::string UnfoldCalendar(std::string_view text) {
  return absl::StrReplaceAll(
      absl::StrReplaceAll(
          ToAbsl(text),
          {{"\r\n ", ""}, {"\r\n\t", ""}, {"\n ", ""}, {"\n\t", ""}}),
      {{"\\n", "\n"},
       {"\\N", "\n"},
       {"\\,", ","},
       {"\\;", ";"},
       {"\\\\", "\\"}});
}

// As RFC 3676 has it for "delsp=yes". Otherwise the spaces stay, and joining
// the lines would change no link.
std::string JoinFlowedLines(std::string_view text) {
  std::string joined;
  for (size_t open_depth = kNone; !text.empty();) {
    std::string_view line = TakeUntil(text, '\n');
    ConsumeSuffix(line, "\r");
    const size_t depth = std::min(line.find_first_not_of('>'), line.size());
    line.remove_prefix(depth);
    ConsumePrefix(line, " ");
    if (depth != open_depth && !joined.empty()) joined += '\n';
    open_depth = line != "-- " && ConsumeSuffix(line, " ") ? depth : kNone;
    joined += line;
  }
  return joined;
}

// Calls `visit` with each run of text that a page shows, and the name of the
// tag that ends it.
template <typename Visit>
void ForEachRunOfText(std::string_view markup, const Visit& visit) {
  static constexpr ByteSet kNameEnds(" \t\r\n\f/>");
  bool is_shown = true;
  for (size_t at = 0; at < markup.size();) {
    size_t open = markup.find('<', at);
    while (open < markup.size() - 1 && kNameEnds.Has(markup[open + 1]) &&
           markup[open + 1] != '/') {
      open = markup.find('<', open + 1);
    }
    std::string_view tag = open == kNone ? "" : markup.substr(open + 1);
    const bool closes = ConsumePrefix(tag, "/");
    const std::string_view name = tag.substr(0, kNameEnds.Find(tag));
    if (is_shown) visit(markup.substr(at, open - at), name);
    if (IsOneOf(name, {"style", "script"})) is_shown = closes;
    at = std::min(markup.find('>', open), markup.size()) + 1;
  }
}

// Word processors cut text into runs wherever it was edited, in links too.
std::string JoinRuns(std::string_view xml) {
  std::string text;
  ForEachRunOfText(xml, [&text](std::string_view run, std::string_view tag) {
    text += run;
    if (IsOneOf(tag.substr(tag.find(':') + 1),
                {"p", "h", "br", "cr", "tab", "s", "line-break", "fldChar", "c",
                 "si", "f"})) {
      text += '\n';
    }
  });
  return text;
}

}  // namespace

Links LinksOf(const Label& label, std::string_view text, Opener& opener) {
  Links links = MarkupLinks(label, text, opener);
  const size_t in_attributes = links.size();
  const auto add_names = [&](std::string_view run, bool is_html) {
    // A few at a time, since each takes far more room than its text.
    constexpr size_t kStep = 64 << 10;
    while (!run.empty()) {
      const absl::Status room =
          opener.budget.CheckRoom(links.size() * 2 * sizeof(Link));
      if (!room.ok()) return opener.findings.NoteUnread(room);
      const std::string_view step =
          run.substr(0, run.find_first_of(" \n", kStep));
      FindBareNames(step, step.data() - text.data(), is_html, links);
      run.remove_prefix(step.size());
    }
  };
  if (label.type == "text/html") {
    ForEachRunOfText(text, [&](std::string_view run, std::string_view /*tag*/) {
      add_names(run, true);
    });
  } else if (IsOneOf(label.type, {"text/plain", "text/calendar"})) {
    add_names(text, false);
  }
  std::ranges::inplace_merge(links, links.begin() + in_attributes, {},
                             &Link::begin);
  const auto repeats = std::ranges::unique(links, {}, &Link::begin);
  links.erase(repeats.begin(), repeats.end());
  return links;
}

void ReadText(const Label& label, std::string_view bytes, Opener& opener) {
  Findings& findings = opener.findings;
  Held converted(opener.budget);
  const absl::StatusOr<std::string_view> utf8 = ToUtf8(label, bytes, converted);
  findings.NoteUnread(utf8.status());
  std::string_view text = utf8.value_or(bytes);
  const bool is_calendar = IsCalendar(text);
  std::string joined;
  if (is_calendar || label.joins_lines) {
    text = joined = is_calendar ? UnfoldCalendar(text) : JoinFlowedLines(text);
  }
  const std::string_view packed_format =
      findings.Search(text, LinksOf(label, text, opener));

  // Some programs ignore what a part declares.
  if (!is_calendar && text != bytes) {
    findings.SearchAgain(Findings::Reading::kUnlikely, bytes,
                         LinksOf(label, bytes, opener));
  }
  const std::string_view head = text.substr(0, 4096);
  if (HasPart(head, "//schemas.openxmlformats.org/") ||
      HasPart(head, ":opendocument:")) {
    findings.SearchAgain(Findings::Reading::kForPassedOver, JoinRuns(text));
  }
  ReadEmbedded(packed_format, text, opener);
}

Links MarkupLinks(const Label& label, std::string_view text, Opener& opener) {
  Links links;
  if (IsMarkup(label, text)) {
    opener.findings.NoteUnread(FindAttributeLinks(text, opener.budget, links));
  }
  return links;
}

}  // namespace urlsieve::unpack
