#ifndef URLSIEVE_EXTRACT_CANDIDATES_H_
#define URLSIEVE_EXTRACT_CANDIDATES_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "urlsieve/encoding.h"

namespace urlsieve::extract {

// When more input is to come, nothing that starts or ends this close to the end
// of the bytes at hand is settled. No decision looks further ahead.
inline constexpr size_t kMargin = 512;

// Before a word, room for `href="`, or for a scheme with a line break in it.
inline constexpr size_t kLeadIn = 8;

// The position from which nothing is settled.
inline size_t Horizon(size_t size, bool more) {
  if (!more) return SIZE_MAX;
  return size > kMargin ? size - kMargin : 0;
}

// Decoded text from the start of a URL to as far as it could go.
struct Candidate {
  // In the bytes that were searched. Candidates with the same `host_source`
  // are one URL, decoded in different ways.
  uint32_t source = 0;
  uint32_t host_source = 0;

  uint32_t text_begin = 0;  // In Candidates::text.
  uint32_t size = 0;
  // Within the text: the host, and the start of another URL or else the end.
  uint32_t host = 0;
  uint32_t next_url = 0;

  Encodings encodings = kPlain;
  uint8_t doubt = 0;          // How many unlikely choices led to this decoding.
  char opener = 0;            // The byte before the URL.
  char closer = 0;            // The byte after the text.
  bool has_one_end = false;   // Known to be the end of the text.
  bool may_hold_link = true;  // In its query.
  bool opens_link_attribute = false;  // As after `href="`.
};

// The decodings of one URL together: the likeliest first, then the longest.
inline void SortByRank(std::span<Candidate> candidates) {
  const auto rank = [](const Candidate& candidate) {
    return std::tuple(candidate.host_source, candidate.doubt,
                      -int64_t{candidate.size}, candidate.text_begin);
  };
  // Plain text is searched last and in order, so the end is sorted already.
  const auto backwards = candidates | std::views::reverse;
  const auto sorted =
      std::ranges::is_sorted_until(backwards, std::greater(), rank).base();
  if (sorted == candidates.begin()) return;
  // Merging takes memory, which a few do not repay.
  const auto end = candidates.size() < 64 ? candidates.end() : sorted;
  std::ranges::sort(candidates.begin(), end, {}, rank);
  std::ranges::inplace_merge(candidates, end, {}, rank);
}

struct Candidates {
  std::vector<Candidate> list;
  std::string text;

  std::string_view TextOf(const Candidate& candidate) const {
    return std::string_view(text).substr(candidate.text_begin, candidate.size);
  }

  std::span<Candidate> Since(size_t first) {
    return std::span(list).subspan(first);
  }
};

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_CANDIDATES_H_
