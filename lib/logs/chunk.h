#ifndef URLSIEVE_LOGS_CHUNK_H_
#define URLSIEVE_LOGS_CHUNK_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "io/text_store.h"
#include "logs/layout.h"

namespace urlsieve::logs {

// Some records of one log, with all that it takes to parse them on any thread.
struct Chunk {
  struct Line {
    uint64_t number;
    std::string_view text;  // In `store`.
  };

  void Clear() {
    lines.clear();
    store.Clear();
    member.clear();
    new_header_line = 0;
    may_be_cut = ends_log = false;
  }

  std::vector<Line> lines;
  io::TextStore store;
  std::shared_ptr<const Layout> layout;
  std::string member;  // The log's path inside its archive, if it has one.

  uint64_t new_header_line = 0;  // Where the fields change, after the lines.
  bool may_be_cut = false;  // The last line lacks the end that it should have.
  bool ends_log = false;
  absl::Status status;  // Why the log ends early.
};

}  // namespace urlsieve::logs

#endif  // URLSIEVE_LOGS_CHUNK_H_
