// Tells a text's format from its start: each format reads the first lines, and
// the one that accounts for the most of them wins.
#ifndef URLSIEVE_FEED_RECOGNIZE_H_
#define URLSIEVE_FEED_RECOGNIZE_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "feed/line_formats.h"
#include "feed/table.h"
#include "io/buffer.h"

namespace urlsieve::feed {

inline constexpr std::string_view kTable = "csv";
inline constexpr std::string_view kJson = "json";
inline constexpr std::string_view kJsonLines = "jsonl";

// New readers for all line formats. The earlier wins a tie.
std::vector<std::unique_ptr<LineFormat>> LineFormats();

// The start of `text`, ending with a whole line if it holds one. Fails if it is
// not text.
absl::StatusOr<std::string> Sample(io::Buffer& text);

bool IsWebPage(std::string_view sample);

struct Recognized {
  std::string format;
  std::optional<TableLayout> table;  // If the format is kTable.
};

// `format` and `column` are what the user asked for, if anything.
absl::StatusOr<Recognized> Recognize(std::string_view sample,
                                     std::string_view format,
                                     std::string_view column);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_RECOGNIZE_H_
