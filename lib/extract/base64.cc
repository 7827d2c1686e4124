#include "extract/base64.h"

#include <algorithm>

#include "extract/base64_vector.h"

namespace urlsieve::extract {
namespace {

constexpr char kZeroDigit = 'A';
constexpr size_t kShortestUrl = 8;  // In digits.

struct Line {
  size_t begin = 0;
  size_t end = 0;

  size_t width() const { return end - begin; }
};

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

// Whether `next` goes on from `line`. Joining a line that does not would stick
// noise to a URL at the very end of the run.
bool Continues(std::string_view bytes, size_t horizon, size_t previous_width,
               Line line, Line next) {
  if (next.width() == 0) return false;
  const std::string_view start = bytes.substr(next.begin);
  // A MIME boundary, or the next of a list of encoded "www." hosts.
  if (start.starts_with("--") || start.starts_with("d3d3L")) return false;
  if (next.width() == line.width()) return true;
  if (line.width() < kLongBase64 && line.width() != previous_width) {
    return false;
  }
  if (next.width() > line.width() || next.end >= horizon) return true;
  const char after = next.end < bytes.size() ? bytes[next.end] : 0;
  return after == '=' || (next.width() % 4 == 0 && after != ' ');
}

}  // namespace

size_t Base64Runs::AppendRun(std::string_view bytes, size_t begin,
                             size_t horizon, const Bitmap& digits) {
  starts_.push_back(digits_.text.size() / 4 * 3);
  size_t previous_width = 0;
  Line line = {begin, digits.NextClear(begin)};
  while (true) {
    digits_.Pin(line.begin);
    digits_.text += bytes.substr(line.begin, line.width());
    const Line next = LineAfter(bytes, line, digits);
    if (!Continues(bytes, horizon, previous_width, line, next)) return line.end;
    previous_width = line.width();
    line = next;
  }
}

void Base64Runs::Gather(std::string_view bytes, size_t horizon, Marks& marks) {
  digits_.Reset(0);
  starts_.clear();
  unfinished_.reset();
  for (size_t mark = marks.base64.NextSet(0); mark < bytes.size();) {
    const size_t begin = marks.base64_digits.RunStart(mark);
    size_t end = marks.base64_digits.NextClear(mark);
    const bool wanted = end - begin >= kShortestUrl;
    if (wanted) end = AppendRun(bytes, begin, horizon, marks.base64_digits);
    if (bytes.substr(0, begin).ends_with('\\')) marks.text.Set(begin);
    if (bytes.substr(end).starts_with('\\')) marks.text.Set(end);
    if (wanted && end >= horizon) {
      unfinished_ = begin;
      break;
    }
    // For UTF-16, a whole unit of zero in any phase, and then an even start.
    if (wanted) digits_.text.append(16 - digits_.text.size() % 8, kZeroDigit);
    mark = marks.base64.NextSet(end + 1);
  }
  if (empty()) return;
  digit_count_ = digits_.text.size();
  digits_.text.append(kBase64Slack, kZeroDigit);
  DigitsToValues(digits_.text.data(), digit_count_);
  decoded_.resize(std::max(decoded_.size(), digits_.text.size()));
}

std::string_view Base64Runs::Decode(size_t phase) {
  const size_t groups = (digit_count_ - phase) / 4;
  ValuesToBytes(digits_.text.data() + phase, groups, decoded_.data());
  return {decoded_.data(), groups * 3};
}

}  // namespace urlsieve::extract
