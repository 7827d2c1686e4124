#include "logs/syntax.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "base/words.h"
#include "logs/request.h"

namespace urlsieve::logs {
namespace {

constexpr size_t kNone = std::string_view::npos;

// Unlike std::count, it adds in vectors of bytes.
size_t Count(std::string_view text, char byte) {
  size_t total = 0;
  while (!text.empty()) {
    const std::string_view block = text.substr(0, 240);
    uint8_t count = 0;
    for (const char c : block) count += c == byte ? 1 : 0;
    total += count;
    text.remove_prefix(block.size());
  }
  return total;
}

// Whether the line has `width` cells.
bool SplitAt(char separator, std::string_view line, size_t width, size_t wanted,
             Cells& cells) {
  cells.clear();
  if (Count(line, separator) + 1 != width) return false;
  while (cells.size() < std::min(width, wanted)) {
    cells.push_back(TakeUntil(line, separator));
  }
  return true;
}

// The quote that closes the one at the front of `text`.
size_t FindClosingQuote(std::string_view text) {
  for (size_t at = text.find('"', 1); at != kNone;
       at = text.find('"', at + 1)) {
    const size_t backslashes = at - 1 - text.find_last_not_of('\\', at - 1);
    if (backslashes % 2 == 0) return at;
  }
  return kNone;
}

std::string_view TakeQuotedWord(std::string_view& rest) {
  rest.remove_prefix(kBlanks.Span(rest));
  size_t end = kNone;
  if (rest.starts_with('"')) end = FindClosingQuote(rest);
  if (rest.starts_with('[')) end = rest.substr(0, 64).find(']');
  if (end == kNone || kBlanks.Find(rest.substr(end + 1, 1)) > 0) {
    return TakeWord(rest);
  }
  const std::string_view word = rest.substr(1, end - 1);
  rest.remove_prefix(end + 1);
  return word;
}

// A virtual host, and not the address of a proxy.
bool IsServer(std::string_view word) {
  const size_t colons = Count(word, ':');
  return colons == 1 || (colons == 0 && absl::ascii_isalpha(word.back()));
}

// Reads "[HOST] [PROXY...] CLIENT IDENT USER". Nobody has an ident any more,
// and a user's name may have blanks.
void AppendHostAndClient(std::string_view start, Cells& cells) {
  const std::string_view first = TakeWord(start);
  std::string_view client = first;
  size_t before_ident = 1;
  size_t words = 1;
  for (auto word = TakeWord(start); !word.empty(); word = TakeWord(start)) {
    if (word != "-" && before_ident == words) {
      client = word;
      ++before_ident;
    }
    ++words;
  }
  const bool has_more = words > 3 && before_ident > 1 && before_ident < words;
  cells.push_back(has_more && IsServer(first) ? first : "");
  cells.push_back(has_more ? client : first);
}

}  // namespace

bool SplitZeek(std::string_view line, const Layout& layout, size_t wanted,
               Cells& cells) {
  if (!SplitAt(layout.separator, line, layout.names.size(), wanted, cells)) {
    return false;
  }
  for (std::string_view& cell : cells) {
    if (cell == layout.unset || cell == layout.empty) cell = {};
  }
  return true;
}

// IIS has no blank in a value, CloudFront writes tabs, and proxies quote.
bool SplitW3c(std::string_view line, size_t width, Cells& cells) {
  if (SplitAt('\t', line, width, width, cells)) return true;
  if (line.contains('"')) {
    AppendWords(line, cells);
    if (cells.size() == width) return true;
  }
  return SplitAt(' ', Trim(line), width, width, cells);
}

bool SplitSquid(std::string_view line, size_t wanted, Cells& cells) {
  constexpr size_t kResult = 3;
  constexpr size_t kUrlCell = 6;
  static constexpr ByteSet kNumber("0123456789.-");
  cells.clear();
  while (cells.size() < kUrlCell) cells.push_back(TakeWord(line));
  line.remove_prefix(kBlanks.Span(line));
  cells.push_back(TakeUntil(line, ' '));
  if (line.empty() || kNumber.Span(cells[0]) < cells[0].size() ||
      kNumber.Span(cells[1]) < cells[1].size() ||
      kNumber.Span(cells[4]) < cells[4].size() ||
      cells[kResult].find('/') == kNone) {
    return false;
  }
  // Asked for a path as if it were a web server, Squid went nowhere.
  if (cells[kUrlCell].starts_with('/') && cells[kResult].starts_with("NONE")) {
    cells[kUrlCell] = {};
  }
  while (cells.size() < wanted && !line.empty()) {
    cells.push_back(TakeQuotedWord(line));
  }
  return true;
}

bool SplitCommonLog(std::string_view line, size_t wanted, Cells& cells) {
  cells.clear();
  const size_t time_end = line.find("] \"");
  const size_t time = line.rfind('[', time_end);
  if (time_end == kNone || time == kNone) return false;
  AppendHostAndClient(line.substr(0, time), cells);
  cells.push_back(line.substr(time + 1, time_end - time - 1));

  line.remove_prefix(time_end + 2);
  const size_t end = FindClosingQuote(line);
  if (end == kNone || cells.back().find(':') == kNone ||
      !line.substr(end + 1).starts_with(' ')) {
    return false;
  }
  const std::string_view request = line.substr(1, end - 1);
  cells.push_back(request.substr(0, request.find(' ')));
  cells.push_back(TargetOf(request));
  line.remove_prefix(end + 1);
  while (cells.size() < std::min(wanted, kCommonLogNames.size())) {
    cells.push_back(TakeQuotedWord(line));
  }
  return true;
}

void AppendWords(std::string_view line, Cells& cells) {
  line = Trim(line);
  while (!line.empty() && cells.size() < kMaxWords) {
    cells.push_back(TakeQuotedWord(line));
  }
}

}  // namespace urlsieve::logs
