// Finds the URLs in a stream of bytes.
#ifndef URLSIEVE_EXTRACT_EXTRACTOR_H_
#define URLSIEVE_EXTRACT_EXTRACTOR_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/internal.h"
#include "extract/candidates.h"
#include "extract/packed.h"
#include "extract/searcher.h"
#include "urlsieve/encoding.h"

namespace urlsieve::extract {

// One way to read a URL.
struct FoundUrl {
  std::string_view url;
  uint64_t offset = 0;
  Encodings encodings = kPlain;
  // The likeliest reading of a URL. Its others follow it.
  bool first = false;
  bool may_hold_link = true;  // In its query.
};

// The input is searched in overlapping windows, whose bounds depend on the
// input alone: how it is cut into chunks cannot change a result. A window is
// copied only if it spans chunks.
class URLSIEVE_INTERNAL Extractor {
 public:
  static constexpr size_t kDefaultStep = size_t{128} << 10;

  // Takes all the readings of some URLs, in order. Returns false to stop.
  using Sink = std::function<bool(std::span<const FoundUrl>)>;

  // Each window reaches at least `step` bytes further than the one before.
  explicit Extractor(Sink sink, size_t step = kDefaultStep);
  Extractor(const Extractor&) = delete;

  // Limits the next input to the URLs in [begin, end). Returns the
  // offset from which to feed it.
  uint64_t SelectPart(uint64_t begin, uint64_t end);

  // Returns false once the sink has stopped this input, or the part is done.
  bool Feed(std::string_view chunk);

  // Ends the input with `chunk`, and gets ready for another. Returns the first
  // compressed format that it met, or nothing.
  std::string_view Finish(std::string_view chunk = {});

  // That format, if it has met one so far.
  std::string_view packed_format() const { return input_.packed.format(); }

 private:
  // Positions in the input, and all else that is forgotten at its end.
  struct Input {
    uint64_t begin = 0;  // Of the next window.
    uint64_t end = 0;
    uint64_t reported = 0;        // The URLs before this are done with.
    uint64_t limit = UINT64_MAX;  // Those from here on are not wanted.
    bool stopped = false;
    bool in_body = false;  // Whether `begin` is in a body of base64.
    PackedWatch packed = {};
  };

  void Consume(std::string_view chunk, bool last);
  void SearchWindow(std::string_view window, bool more);
  void Report(size_t from, size_t to);
  void AddReadings(std::span<const Candidate> decodings);
  void Deliver();

  const Sink sink_;
  const size_t step_;
  Input input_;
  std::string kept_;  // The input from `input_.begin` on, from earlier chunks.

  Candidates found_;
  Searcher searcher_;
  std::vector<uint32_t> ends_;
  std::vector<FoundUrl> readings_;
};

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_EXTRACTOR_H_
