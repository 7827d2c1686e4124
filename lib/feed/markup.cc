#include "feed/markup.h"

#include "absl/strings/ascii.h"
#include "base/words.h"
#include "feed/columns.h"
#include "feed/entry.h"
#include "feed/file_names.h"

namespace urlsieve::feed {

namespace {

// A backtick, with the plus signs that AsciiDoc may put inside it.
bool ConsumeCodeMark(std::string_view& text, bool in_code) {
  if (in_code) {
    return ConsumePrefix(text, "`") || ConsumePrefix(text, "++`") ||
           ConsumePrefix(text, "+`");
  }
  if (!ConsumePrefix(text, "`")) return false;
  while (ConsumePrefix(text, "+")) {
  }
  return true;
}

// Takes "[bad.example](https://vendor.example/lookup/bad.example)" off `text`,
// and gives its entry: the link leads to a page about that, on another site.
std::string_view TakeLookup(std::string_view& text) {
  constexpr size_t kMaxBytes = 1024;
  std::string_view rest = text.substr(0, kMaxBytes);
  if (!ConsumePrefix(rest, "[") || !rest.contains("](")) return {};
  const std::string_view entry = TakeUntil(rest, ']');
  if (!ConsumePrefix(rest, "(") || !rest.contains(')')) return {};
  const std::string_view link = TakeUntil(rest, ')');
  if (!HasScheme(link) || !(IsHostName(entry) || IsAddressEntry(entry)) ||
      IsFileName(entry) || MayBeFileName(entry) || IsHostOf(entry, link) ||
      link.find(entry, Front(link).size()) == link.npos) {
    return {};
  }
  text.remove_prefix(rest.data() - text.data());
  return entry;
}

bool ConsumeBreak(std::string_view& text) {
  return ConsumePrefix(text, "<br>") || ConsumePrefix(text, "<br/>") ||
         ConsumePrefix(text, "<br />") || ConsumePrefix(text, "&nbsp;") ||
         (text == "+" && ConsumePrefix(text, "+"));
}

}  // namespace

void DropMarkup(std::string_view text, std::string& out) {
  static constexpr ByteSet kMarks("`*+<\\&[");
  out.clear();
  text = Trim(text);
  if (text.size() > 2 && text[0] == text.back() && text[1] != '.' &&
      (text[0] == '*' || text[0] == '_') && text[1] != text[0]) {
    text = text.substr(1, text.size() - 2);
  }
  bool in_code = false;
  while (true) {
    const size_t plain = kMarks.Find(text);
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    if (ConsumeCodeMark(text, in_code)) {
      in_code = !in_code;
    } else if (const std::string_view entry = TakeLookup(text);
               !entry.empty()) {
      out += entry;
    } else if (!in_code && ConsumeBreak(text)) {
      out += ' ';
    } else if (in_code ||
               !(ConsumePrefix(text, "**") || ConsumePrefix(text, "++"))) {
      if (!in_code && text.size() > 1 && text[0] == '\\' &&
          absl::ascii_ispunct(text[1])) {
        text.remove_prefix(1);
      }
      out += text[0];
      text.remove_prefix(1);
    }
  }
  if (const std::string_view kept = Trim(out); kept.size() != out.size()) {
    out = std::string(kept);
  }
}

void AppendCells(std::string_view row, std::vector<std::string>& cells) {
  constexpr size_t kMaxCells = 1024;
  while (cells.size() < kMaxCells) {
    size_t end = row.find('|');
    while (end != row.npos && end > 0 && row[end - 1] == '\\') {
      end = row.find('|', end + 1);
    }
    DropMarkup(row.substr(0, end), cells.emplace_back());
    if (end == row.npos) return;
    row.remove_prefix(end + 1);
  }
}

void ReadMarkedUpLine(std::string_view line, Document& document,
                      std::string& scratch) {
  using Style = Document::Style;
  Style style = Style::kBare;
  while (ConsumeBullet(line)) style = Style::kBullet;
  if (line.starts_with('`')) style = Style::kCode;
  DropMarkup(line, scratch);
  // What is made a link is meant to be followed.
  if (line.starts_with('[') && scratch.starts_with('[') &&
      line.contains("](") && !IsDefanged(line)) {
    return document.ReadCitation();
  }
  if (!scratch.empty()) document.ReadLine(scratch, style);
}

}  // namespace urlsieve::feed
