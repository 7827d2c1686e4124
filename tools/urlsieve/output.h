// All that the command writes goes through here, so that text stays text.
#ifndef URLSIEVE_TOOLS_OUTPUT_H_
#define URLSIEVE_TOOLS_OUTPUT_H_

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace urlsieve::cli {

// Writes to standard output, buffered. Not thread-safe.
void Print(std::string_view text);

// Fails if any write to standard output has failed.
absl::Status Flush();

void PrintToStderr(std::string_view text);

// Writes "urlsieve: MESSAGE" to standard error, made printable.
void PrintError(const absl::Status& error);

// Of the lines of a file that have one fault, messages name this many.
inline constexpr uint64_t kMostLinesNamed = 10;

// Writes as %XX each byte that could forge a field, a line or a terminal
// command: control characters, direction overrides and invalid UTF-8.
void AppendPrintable(std::string_view text, std::string& out);
std::string Printable(std::string_view text);

// "1,234,567".
std::string WithCommas(uint64_t number);

// "1 file", or "1,234 files".
std::string Counted(uint64_t count, const std::string& thing);

bool OutputIsTerminal();

// Whether standard output is a terminal, and NO_COLOR is unset.
bool UseColor();

// A status line on standard error. It shows on a terminal only, once the work
// has taken a moment, and is erased at the end.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  ~Progress() { Erase(); }

  // True a few times a second at most: the time to call Show().
  bool Due() const;
  void Show(std::string_view text);
  void Erase();

 private:
  bool on_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_OUTPUT_H_
