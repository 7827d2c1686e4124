#include "output.h"

#include <unicode/utf8.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"

namespace urlsieve::cli {
namespace {

using Clock = std::chrono::steady_clock;

int first_output_errno = 0;

void NoteOutputError() {
  if (first_output_errno == 0) first_output_errno = errno;
}

bool IsPlainAscii(std::string_view text) {
  using Block = int8_t __attribute__((vector_size(16)));
  if (text.size() < sizeof(Block)) {
    return std::all_of(text.begin(), text.end(), absl::ascii_isprint);
  }
  // Bytes from 0x80 are negative. Blocks past the end overlap the last instead.
  Block odd{};
  const size_t last = text.size() - sizeof(Block);
  for (size_t at = 0; at < text.size(); at += 4 * sizeof(Block)) {
    for (size_t i = 0; i < 4; ++i) {
      Block bytes;
      std::memcpy(&bytes, text.data() + std::min(at + i * sizeof(Block), last),
                  sizeof bytes);
      odd |= (bytes < ' ') | (bytes == 0x7F);
    }
  }
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(odd);
  return (halves[0] | halves[1]) == 0;
}

// Invalid UTF-8 arrives as a negative number.
bool IsPrintable(UChar32 c) {
  const bool is_control = c < ' ' || (c >= 0x7F && c <= 0x9F);
  const bool breaks_or_turns_line =
      (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return !is_control && !breaks_or_turns_line;
}

}  // namespace

void Print(std::string_view text) {
  if (text.empty()) return;
  if (fwrite(text.data(), text.size(), 1, stdout) != 1) NoteOutputError();
}

absl::Status Flush() {
  if (fflush(stdout) != 0) NoteOutputError();
  return absl::ErrnoToStatus(first_output_errno,
                             "cannot write to standard output");
}

void PrintToStderr(std::string_view text) {
  if (!text.empty()) fwrite(text.data(), text.size(), 1, stderr);
}

void PrintError(const absl::Status& error) {
  PrintToStderr("urlsieve: " + Printable(std::string(error.message())) + "\n");
}

void AppendPrintable(std::string_view text, std::string& out) {
  if (IsPlainAscii(text)) {
    out += text;
    return;
  }
  for (size_t next = 0; next < text.size();) {
    const size_t start = next;
    UChar32 c = 0;
    // NOLINTNEXTLINE(bugprone-*): ICU's macro.
    U8_NEXT(text.data(), next, text.size(), c);
    const std::string_view bytes = text.substr(start, next - start);
    if (IsPrintable(c)) {
      out += bytes;
      continue;
    }
    for (const uint8_t byte : bytes) {
      absl::StrAppendFormat(&out, "%%%02X", byte);
    }
  }
}

std::string Printable(std::string_view text) {
  std::string out;
  AppendPrintable(text, out);
  return out;
}

std::string WithCommas(uint64_t number) {
  std::string text = std::to_string(number);
  for (size_t end = text.size(); end > 3; end -= 3) {
    text.insert(end - 3, 1, ',');
  }
  return text;
}

std::string Counted(uint64_t count, const std::string& thing) {
  return WithCommas(count) + " " + thing + (count == 1 ? "" : "s");
}

bool OutputIsTerminal() {
  static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
  return is_terminal;
}

bool UseColor() {
  static const bool use_color =
      OutputIsTerminal() && std::getenv("NO_COLOR") == nullptr;
  return use_color;
}

Progress::Progress()
    : on_terminal_(isatty(STDERR_FILENO) != 0),
      next_(Clock::now() + std::chrono::milliseconds(500)) {}

bool Progress::Due() const { return on_terminal_ && Clock::now() >= next_; }

void Progress::Show(std::string_view text) {
  if (!on_terminal_) return;
  // Line wrapping is off meanwhile, so that one erase always clears it.
  PrintToStderr("\r\033[K\033[?7l" + Printable(text) + "\033[?7h");
  shown_ = true;
  next_ = Clock::now() + std::chrono::milliseconds(200);
}

void Progress::Erase() {
  if (shown_) PrintToStderr("\r\033[K");
  shown_ = false;
}

}  // namespace urlsieve::cli
