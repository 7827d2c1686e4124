// Scans mail, archives and documents, and all that they hold. It is in the
// library urlsieve::unpack. See docs/unpacking.md.
#ifndef URLSIEVE_UNPACK_H_
#define URLSIEVE_UNPACK_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "urlsieve/export.h"
#include "urlsieve/scanner.h"
#include "urlsieve/screener.h"

namespace urlsieve {

// Each holds for one input, or for one message of a mailbox.
struct UnpackLimits {
  uint64_t depth = 32;  // Of parts within parts.
  // Parts of mail and files in archives, and one more for each KiB of input.
  uint64_t parts = 20'000;
  // Past their first 64 MiB, unpacked bytes for each byte of input.
  uint64_t ratio = 250;
  // Of all the parts that must be held in memory at one time.
  uint64_t held_bytes = uint64_t{128} << 20;
  // Of the thread's own work, and a second more for each MiB of input.
  std::chrono::milliseconds time = std::chrono::seconds(10);
};

struct UnpackOptions {
  bool report_clean = false;  // Call back for clean URLs too.
  UnpackLimits limits = {};
};

// A part that could not be read whole. It may hold any link.
struct UnreadPart {
  std::string part;  // As Finding::part.
  absl::Status cause;
};

struct UnpackSummary {
  uint64_t urls = 0;     // Found and screened, clean ones included.
  bool stopped = false;  // By the callback.
  // The first thousand, at most. An input is clean only if there are none. If
  // there is no memory even for that, the callback gets a kMaybe with no URL.
  std::vector<UnreadPart> unread = {};
};

// A Scanner that opens what it meets. It writes nothing to disk, and does not
// throw. Use one a thread; any number of them can share a Screener.
class URLSIEVE_EXPORT UnpackingScanner {
 public:
  // Fills some of `out` with the input's next bytes, and returns how many.
  // Zero means the end.
  using Reader = std::function<absl::StatusOr<size_t>(std::span<char> out)>;

  // `screener` must outlive the scanner.
  UnpackingScanner(const Screener& screener, Scanner::Callback callback,
                   const UnpackOptions& options = {});
  UnpackingScanner(UnpackingScanner&&) noexcept;
  UnpackingScanner& operator=(UnpackingScanner&&) noexcept;
  ~UnpackingScanner();

  // Each scans one whole input. Its file `name`, if it has one, helps to tell a
  // web page from other text.
  UnpackSummary Scan(std::string_view bytes, std::string_view name = {});
  UnpackSummary Scan(const Reader& read, std::string_view name = {});

 private:
  class State;

  template <typename Input>
  UnpackSummary Try(const Input& input, std::string_view name) noexcept;

  const Screener* screener_;
  Scanner::Callback callback_;
  UnpackOptions options_;
  std::unique_ptr<State> state_;  // Made when it is needed.
};

}  // namespace urlsieve

#endif  // URLSIEVE_UNPACK_H_
