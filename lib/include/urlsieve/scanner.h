// Finds the URLs in any bytes and screens them. See docs/scanning.md.
#ifndef URLSIEVE_SCANNER_H_
#define URLSIEVE_SCANNER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "urlsieve/encoding.h"
#include "urlsieve/export.h"
#include "urlsieve/result.h"
#include "urlsieve/screener.h"

namespace urlsieve {

struct Finding {
  // Decoded, but not canonical. It lasts until the callback returns. Where a
  // URL can be read in several ways, this is the one with the gravest verdict.
  std::string_view url;
  uint64_t offset = 0;  // Of the URL's first byte in the input.
  Encodings encodings = kPlain;
  Result result;  // Never kInvalid: such text is not a URL.
  // From an UnpackingScanner, the way to the part that holds the URL, such as
  // "a.zip > note.txt". The offset is then within that part.
  std::string_view part = {};
};

struct ScanOptions {
  bool report_clean = false;  // Call back for clean URLs too.
};

struct ScanSummary {
  uint64_t urls = 0;     // Found and screened, clean ones included.
  bool stopped = false;  // By the callback.
  // The first compressed format that was met and not looked into, such as
  // "zip", or empty. A string literal.
  std::string_view packed_format;
  // Why the rest of the input was not scanned: memory ran out, or the callback
  // threw. The callback is told too, by a kMaybe with no URL.
  absl::Status error = {};
};

// Scans one input after another, in bounded memory. The findings do not depend
// on how an input is cut into chunks. Use one Scanner a thread; any number of
// them can share a Screener. One opened with `filter_only` gives kMaybe for
// what its filter passes, and never reads the exact rules.
class URLSIEVE_EXPORT Scanner {
 public:
  // Called from Feed() and Finish(), in the order of the input. Returns false
  // to skip the rest of this input. It must not use the Scanner.
  using Callback = std::function<bool(const Finding&)>;

  // `screener` must outlive the Scanner.
  Scanner(const Screener& screener, Callback callback,
          const ScanOptions& options = {});
  Scanner(Scanner&&) noexcept;
  Scanner& operator=(Scanner&&) noexcept;
  ~Scanner();

  // Limits the next input to the URLs from offset `begin` to `end`, so that
  // threads can share out a large file: a URL that spans two parts is reported
  // for one. Returns the offset, a little before `begin`, from which to feed
  // the input for as long as Feed() returns true.
  uint64_t SelectPart(uint64_t begin, uint64_t end);

  // Takes the input's next bytes. Their findings may come from a later call.
  // Returns false once it needs no more, as when the callback has stopped it.
  bool Feed(std::string_view chunk);

  // Takes the input's last bytes, if any, and reports all that is left. The
  // Scanner is then ready for another input. `Finish(buffer)` scans a buffer.
  ScanSummary Finish(std::string_view chunk = {});

 private:
  class State;

  template <typename Step>
  void Try(const Step& step) noexcept;

  const Screener* screener_;
  Callback callback_;
  ScanOptions options_;
  std::unique_ptr<State> state_;  // Made when it is needed.
  absl::Status error_;
};

}  // namespace urlsieve

#endif  // URLSIEVE_SCANNER_H_
