#include "extract/base64.h"

#include <algorithm>

#include "extract/anchors.h"
#include "extract/base64_vector.h"

namespace urlsieve::extract {
namespace {

constexpr char kZeroDigit = 'A';
constexpr size_t kShortestUrl = 8;  // In digits.
// Of a body, so that a window sees a line start before its first URL.
constexpr size_t kMaxWidth = 256;

using Line = Base64Line;

// The digits that start the next line, past any indentation, if `line` ends
// at a line break. Otherwise none.
Line LineAfter(std::string_view bytes, Line line, const Bitmap& digits) {
  size_t at = line.end;
  if (at < bytes.size() && bytes[at] == '\r') ++at;
  if (at == bytes.size() || bytes[at] != '\n') return {};
  ++at;
  while (at < bytes.size() && (bytes[at] == ' ' || bytes[at] == '\t')) ++at;
  return {at, digits.NextClear(at)};
}

// A MIME boundary, or the next of a list of encoded "www." hosts.
inline bool StartsOtherText(std::string_view line) {
  return line.starts_with("--") || line.starts_with("d3d3L");
}

// Whether `next` goes on from `line`. Joining a line that does not would stick
// noise to a URL at the very end of the run.
bool Continues(std::string_view bytes, size_t horizon, size_t previous_width,
               Line line, Line next) {
  if (next.width() == 0) return false;
  if (StartsOtherText(bytes.substr(next.begin))) return false;
  if (next.width() == line.width()) return true;
  if (line.width() < kLongBase64 && line.width() != previous_width) {
    return false;
  }
  if (next.width() > line.width() || next.end >= horizon) return true;
  const char after = next.end < bytes.size() ? bytes[next.end] : 0;
  return after == '=' || (next.width() % 4 == 0 && after != ' ');
}

// Adds the lines that are laid out just as the last one is. This is quicker
// than to find each, since the processor can work on many at once.
void RepeatLine(std::string_view bytes, const Bitmap& digits,
                std::vector<Line>& lines) {
  const Line last = lines.back();
  const size_t stride = last.end - lines[lines.size() - 2].end;
  const size_t width = last.width();
  if (stride > width + 2 || last.end + stride >= bytes.size()) return;
  const char first_break = bytes[last.end - stride];
  size_t begin = last.begin + stride;
  if (bytes[last.end] != first_break) return;
  while (begin + width < bytes.size() && bytes[begin - 1] == '\n' &&
         bytes[begin + width] == first_break &&
         digits.AllIn(begin, begin + width) &&
         !StartsOtherText({&bytes[begin], width})) {
    lines.emplace_back(begin, begin + width);
    begin += stride;
  }
}

// Adds the lines that go on from the last one.
void FollowRun(std::string_view bytes, size_t horizon, const Bitmap& digits,
               std::vector<Line>& lines) {
  size_t previous_width = 0;
  for (Line line = lines.back();;) {
    const Line next = LineAfter(bytes, line, digits);
    if (!Continues(bytes, horizon, previous_width, line, next)) return;
    lines.push_back(next);
    previous_width = line.width();
    line = next;
    if (line.width() == previous_width) {
      RepeatLine(bytes, digits, lines);
      line = lines.back();
    }
  }
}

bool EndsInEmptyLine(std::string_view text) {
  return text.ends_with("\n\r\n") || text.ends_with("\n\n");
}

bool HasWholeGroups(std::span<const Line> lines) {
  return lines.size() > 2 &&
         std::ranges::all_of(lines.first(lines.size() - 1), [](Line line) {
           return line.width() % 4 == 0 && line.width() <= kMaxWidth;
         });
}

}  // namespace

bool MayHoldBase64(std::string_view text) {
  ByteFinder<true> capitals(kCapitals, text);
  for (size_t end = 0; (end = capitals.Next(end)) < text.size();) {
    size_t begin = end;
    while (begin > 0 && kBase64Digits.Holds(text[begin - 1])) --begin;
    while (end < text.size() && end - begin < kShortestUrl &&
           kBase64Digits.Holds(text[end]))
      ++end;
    if (end - begin >= kShortestUrl) return true;
  }
  return false;
}

void Base64Runs::Clear() {
  digits_.Reset(0);
  starts_.clear();
  unfinished_.reset();
}

void Base64Runs::Add(std::string_view bytes, std::span<const Line> lines,
                     bool is_unfinished) {
  starts_.push_back(digits_.text.size() / 4 * 3);
  digits_.Join(bytes, lines);
  if (is_unfinished) {
    unfinished_ = lines[0].begin;
  } else {
    // For UTF-16, a whole unit of zero in any phase, and then an even start.
    digits_.text.append(16 - digits_.text.size() % 8, kZeroDigit);
  }
}

std::string_view Base64Runs::Decode(size_t phase) {
  std::string& digits = digits_.text;
  if (phase == 0) {
    digits.append(kBase64Slack, kZeroDigit);
    decoded_.resize(std::max(decoded_.size(), digits.size()));
  }
  const size_t groups = (digits.size() - kBase64Slack - phase) / 4;
  DigitsToBytes(digits.data() + phase, groups, decoded_.data());
  return {decoded_.data(), groups * 3};
}

void Base64Finder::Gather(std::string_view bytes, size_t horizon,
                          bool starts_in_body, Marks& marks) {
  bodies.Clear();
  others.Clear();
  const Bitmap& digits = marks.base64_digits;
  const size_t from = starts_in_body ? bytes.find('\n') + 1 : 0;
  for (size_t mark = marks.base64.NextSet(from); mark < bytes.size();) {
    const size_t begin = digits.RunStart(mark);
    const std::string_view before = bytes.substr(0, begin);
    lines_.assign(1, {begin, digits.NextClear(mark)});
    const bool wanted = lines_[0].width() >= kShortestUrl;
    if (wanted) FollowRun(bytes, horizon, digits, lines_);
    const size_t end = lines_.back().end;
    if (before.ends_with('\\')) marks.text.Set(begin);
    if (bytes.substr(end).starts_with('\\')) marks.text.Set(end);
    if (wanted) {
      const bool is_body =
          HasWholeGroups(lines_) &&
          ((starts_in_body && begin == from) || EndsInEmptyLine(before));
      (is_body ? bodies : others).Add(bytes, lines_, end >= horizon);
      if (end >= horizon) break;
    }
    mark = marks.base64.NextSet(end + 1);
  }
}

}  // namespace urlsieve::extract
