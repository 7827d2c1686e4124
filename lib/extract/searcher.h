#ifndef URLSIEVE_EXTRACT_SEARCHER_H_
#define URLSIEVE_EXTRACT_SEARCHER_H_

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "extract/base64.h"
#include "extract/candidates.h"
#include "extract/decoded.h"
#include "extract/packed.h"
#include "extract/prefilter.h"
#include "extract/utf16.h"

namespace urlsieve::extract {

// Searches one buffer in every encoding. What base64 and UTF-16 decode to goes
// to another Searcher, one level down. It keeps nothing but scratch space from
// one buffer to the next: every decoder can start anywhere.
//
// Each Search method adds candidates whose sources are positions in `bytes`.
// If `more` says that the input goes on, it returns the position before which
// those are settled; the rest must be searched again with more bytes.
class Searcher {
 public:
  Searcher(Candidates& found, PackedWatch& packed, int depth = 0)
      : found_(found), packed_(packed), depth_(depth) {}

  size_t Search(std::string_view bytes, bool more, bool starts_in_body = false);

  // Where the body of base64 begins that the last bytes ended in. If the next
  // start after that, saying so saves time.
  std::optional<size_t> open_body() const {
    return base64_.bodies.unfinished();
  }

 private:
  static constexpr int kMaxDepth = 4;
  static constexpr size_t kEscapeKinds = 3;

  size_t SearchBase64(std::string_view bytes, bool more, bool starts_in_body);
  size_t SearchRuns(Base64Runs& runs);
  size_t SearchUtf16(std::string_view bytes, bool more);
  size_t SearchText(std::string_view bytes, bool more);

  // Searches a passage with and without each kind of escape from `kind` on.
  size_t SearchEscaped(std::string_view text, bool more, size_t kind,
                       bool all_decoded);
  size_t SearchEscapedBase64(std::string_view text, bool more);

  Searcher& Inner();

  Candidates& found_;
  PackedWatch& packed_;
  const int depth_;
  std::unique_ptr<Searcher> inner_;

  Marks marks_;
  Base64Finder base64_;
  Utf16Reader utf16_;
  std::array<Decoded, kEscapeKinds> unescaped_;
  std::string_view passage_;  // The one being searched, before any decoding.
};

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_SEARCHER_H_
