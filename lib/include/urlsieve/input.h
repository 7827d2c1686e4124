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
    // The URLs of a log or a table (see docs/hunting.md), or else lines. May
    // read ahead to tell which.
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
  // Or the fields that make a record's URL, such as "{host}{uri}".
  std::string url = {};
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
  // that is not blank is here, URL or not, except for other_events(). A row
  // longer than kMaxUrlBytes is cut to one byte more than that. A record that
  // has no URL, or that cannot be read, is an empty row.
  absl::StatusOr<std::span<const std::string_view>> Next();

  // Where a row came from.
  struct Origin {
    uint64_t line = 0;  // From 1.
    std::string_view record;
    std::string_view fault;  // Why it cannot be read, as "is broken JSON".
  };

  // For kUrls, one for each of the last rows, and lasting as long.
  std::span<const Origin> origins() const;

  // How many of Zeek's and Suricata's records so far were of no request.
  uint64_t other_events() const;

 private:
  class State;
  explicit Input(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace urlsieve

#endif  // URLSIEVE_INPUT_H_
