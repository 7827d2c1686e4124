// Splits a line of each kind of log into cells. Each function says whether the
// line fits, and may leave out the cells from `wanted` on.
#ifndef URLSIEVE_LOGS_SYNTAX_H_
#define URLSIEVE_LOGS_SYNTAX_H_

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "logs/layout.h"

namespace urlsieve::logs {

using Cells = std::vector<std::string_view>;

// A value that is unset or empty becomes an empty cell.
bool SplitZeek(std::string_view line, const Layout& layout, size_t wanted,
               Cells& cells);

bool SplitW3c(std::string_view line, size_t width, Cells& cells);

inline constexpr std::array kSquidNames = {
    "time",   "elapsed", "client", "result",    "bytes",
    "method", "url",     "user",   "hierarchy", "type"};
bool SplitSquid(std::string_view line, size_t wanted, Cells& cells);

inline constexpr std::array kCommonLogNames = {
    "host",   "client", "time",     "method",    "uri",
    "status", "bytes",  "referrer", "user_agent"};
bool SplitCommonLog(std::string_view line, size_t wanted, Cells& cells);

inline constexpr size_t kMaxWords = 1024;

// Appends a cell for each word. What is in quotes or brackets is one word.
void AppendWords(std::string_view line, Cells& cells);

}  // namespace urlsieve::logs

#endif  // URLSIEVE_LOGS_SYNTAX_H_
