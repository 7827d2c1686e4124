// Runs the extractor and keeps what it finds.
#ifndef URLSIEVE_TESTS_EXTRACT_EXTRACT_H_
#define URLSIEVE_TESTS_EXTRACT_EXTRACT_H_

#include <cstdint>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "extract/extractor.h"

namespace urlsieve::testing {

struct Found {
  std::string url;
  uint64_t offset = 0;
  std::string encoding;
  bool first = true;

  bool operator==(const Found&) const = default;

  friend std::ostream& operator<<(std::ostream& out, const Found& found) {
    return out << (found.first ? "" : "or ") << found.url.substr(0, 300)
               << " at " << found.offset << " in " << found.encoding;
  }
};

struct Extracted {
  std::vector<Found> readings;
  std::string_view packed_format;

  bool operator==(const Extracted&) const = default;

  // The likeliest reading of each URL.
  std::vector<Found> likeliest() const {
    std::vector<Found> found = readings;
    std::erase_if(found, [](const Found& each) { return !each.first; });
    return found;
  }
};

// Feeds chunks of the given sizes, and then the rest.
inline Extracted Extract(std::string_view bytes,
                         const std::vector<size_t>& chunk_sizes = {},
                         size_t step = extract::Extractor::kDefaultStep) {
  Extracted extracted;
  extract::Extractor extractor(
      [&](std::span<const extract::FoundUrl> readings) {
        for (const auto& [url, offset, encodings, first, _] : readings) {
          extracted.readings.push_back(
              {std::string(url), offset, EncodingName(encodings), first});
        }
        return true;
      },
      step);
  for (const size_t size : chunk_sizes) {
    // A copy, so that a sanitizer sees any use of a chunk after its call.
    const std::string chunk(bytes.substr(0, size));
    extractor.Feed(chunk);
    bytes.remove_prefix(chunk.size());
  }
  extracted.packed_format = extractor.Finish(bytes);
  return extracted;
}

}  // namespace urlsieve::testing

#endif  // URLSIEVE_TESTS_EXTRACT_EXTRACT_H_
