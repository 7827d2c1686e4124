#ifndef URLSIEVE_LOGS_READER_H_
#define URLSIEVE_LOGS_READER_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/internal.h"
#include "io/buffer.h"
#include "io/line_reader.h"
#include "io/unpacker.h"
#include "logs/chunk.h"
#include "logs/fields.h"
#include "logs/recognize.h"

namespace urlsieve::logs {

// Cuts the logs in a file, packed or not, into chunks, in constant memory. It
// does what must be done in order: it counts lines and follows headers.
class URLSIEVE_INTERNAL Reader {
 public:
  // `fields` must outlive it. A path is opened by the first Next().
  Reader(std::unique_ptr<io::Source> file, const Fields& fields,
         IfUnsure if_unsure);
  Reader(std::string path, const Fields& fields, IfUnsure if_unsure);
  ~Reader();

  // Waits for input only while it has no record. False, with an empty chunk,
  // once the last log has ended.
  bool Next(Chunk& chunk) noexcept;

 private:
  absl::Status OpenNextLog();
  absl::Status ReadLog(Chunk& chunk);
  absl::Status FindLayout();

  // These two return false if the line ends the chunk.
  bool TakeLogLine(std::string_view line, Chunk& chunk);
  bool TakeRow(std::string_view line, Chunk& chunk);
  void ChangeLayout(Layout layout, Chunk& chunk);

  const Fields& fields_;
  const IfUnsure if_unsure_;
  const std::string path_;
  std::optional<io::Unpacker> unpacker_;
  bool is_done_ = false;

  io::Buffer* text_ = nullptr;  // Null between logs.
  std::optional<io::LineReader> lines_;
  std::shared_ptr<const Layout> layout_;  // Null until it is known.
};

}  // namespace urlsieve::logs

#endif  // URLSIEVE_LOGS_READER_H_
