// Runs of base64 or base64url among other bytes.
#ifndef URLSIEVE_EXTRACT_BASE64_H_
#define URLSIEVE_EXTRACT_BASE64_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/internal.h"
#include "extract/decoded.h"
#include "extract/prefilter.h"

namespace urlsieve::extract {

// Digits in a row.
struct Base64Line {
  size_t width() const { return end - begin; }

  size_t begin = 0;
  size_t end = 0;
};

// Some runs of one input, decoded together, with zeros between them.
class URLSIEVE_INTERNAL Base64Runs {
 public:
  // How many of a run's first digits could start a group of four.
  explicit Base64Runs(size_t phases) : phases_(phases) {}

  void Clear();
  void Add(std::string_view bytes, std::span<const Base64Line> lines,
           bool is_unfinished);

  size_t phases() const { return starts_.empty() ? 0 : phases_; }

  // Where in the input the run that reaches the horizon begins.
  std::optional<size_t> unfinished() const { return unfinished_; }

  // The bytes that the digits spell from `phase` on, until the next call. Phase
  // zero must come first, and only once.
  std::string_view Decode(size_t phase);

  // Where each run begins in Decode(0).
  const std::vector<size_t>& starts() const { return starts_; }

  // The digit of the input that holds the first bits of a decoded byte.
  size_t SourceOf(size_t phase, size_t at) const {
    return digits_.SourceOf(phase + at * 4 / 3);
  }

 private:
  const size_t phases_;
  Decoded digits_;
  std::vector<size_t> starts_;
  std::optional<size_t> unfinished_;
  std::string decoded_;
};

// A quick test, which most words fail: it has a capital among enough digits.
bool MayHoldBase64(std::string_view text);

// Finds the marked runs of an input.
class URLSIEVE_INTERNAL Base64Finder {
 public:
  // Gathers the runs up to the first one that reaches `horizon`. Adds a text
  // mark where a backslash cuts a run, since escapes may hide the rest.
  void Gather(std::string_view bytes, size_t horizon, bool starts_in_body,
              Marks& marks);

  // Runs laid out as the bodies of MIME parts are: after an empty line, with
  // whole groups in each line.
  Base64Runs bodies{1};
  // Nothing says for sure where the groups of these start.
  Base64Runs others{4};

 private:
  std::vector<Base64Line> lines_;
};

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_BASE64_H_
