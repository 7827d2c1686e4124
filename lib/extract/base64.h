// Runs of base64 or base64url among other bytes. Nothing says for sure where a
// run's first group of four digits starts, so all four phases are decoded.
#ifndef URLSIEVE_EXTRACT_BASE64_H_
#define URLSIEVE_EXTRACT_BASE64_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "extract/decoded.h"
#include "extract/prefilter.h"

namespace urlsieve::extract {

// All the marked runs of one input, decoded together, with zeros between them.
class Base64Runs {
 public:
  static constexpr size_t kPhases = 4;

  // Gathers the runs up to the first one that reaches `horizon`. Adds a text
  // mark where a backslash cuts a run, since escapes may hide the rest.
  void Gather(std::string_view bytes, size_t horizon, Marks& marks);

  bool empty() const { return starts_.empty(); }

  // Where in the input the run that reaches the horizon begins.
  std::optional<size_t> unfinished() const { return unfinished_; }

  // The bytes that the digits spell from `phase` on. Lasts until the next call.
  std::string_view Decode(size_t phase);

  // Where each run begins in Decode(0).
  const std::vector<size_t>& starts() const { return starts_; }

  // The digit of the input that holds the first bits of a decoded byte.
  size_t SourceOf(size_t phase, size_t at) const {
    return digits_.SourceOf(phase + at * 4 / 3);
  }

 private:
  size_t AppendRun(std::string_view bytes, size_t begin, size_t horizon,
                   const Bitmap& digits);

  Decoded digits_;
  size_t digit_count_ = 0;
  std::vector<size_t> starts_;
  std::optional<size_t> unfinished_;
  std::string decoded_;
};

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_BASE64_H_
