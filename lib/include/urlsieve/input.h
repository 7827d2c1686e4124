#ifndef URLSIEVE_INPUT_H_
#define URLSIEVE_INPUT_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "urlsieve/export.h"

namespace urlsieve {

struct InputOptions {
  enum class Mode : uint8_t {
    // A table's column, found as the compiler finds it; the URLs of a Squid
    // access.log; or else lines. Reads ahead to tell which.
    kUrls,
    // Lines. Never waits for more input while it holds a whole one.
    kLines,
    // The same, as they are: nothing is unpacked or decoded, only LF or CR LF
    // ends a line, and only an empty line is blank.
    kBytes,
  };
  Mode mode = Mode::kUrls;
  // For kUrls: the table's column, by name or by number from 1.
  std::string column = {};
};

// Streams the rows of a file in constant memory. Unpacks gz, zip, xz, zst, bz2
// and tar, decodes text by its byte-order mark, and takes any line ends.
// Errors name the file and the cause. Not thread-safe.
class URLSIEVE_EXPORT Input {
 public:
  // "-" is standard input.
  static absl::StatusOr<Input> Open(const std::string& path,
                                    const InputOptions& options = {});

  Input(Input&&) noexcept;
  Input& operator=(Input&&) noexcept;
  ~Input();

  // The next rows, which last until the next call; none at the end. Every row
  // that is not blank is here, URL or not. A row longer than kMaxUrlBytes is
  // cut to one byte more than that. A table's empty cell is an empty row.
  absl::StatusOr<std::span<const std::string_view>> Next();

 private:
  class State;
  explicit Input(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace urlsieve

#endif  // URLSIEVE_INPUT_H_
