#ifndef URLSIEVE_UNPACK_LINKS_H_
#define URLSIEVE_UNPACK_LINKS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "urlsieve/encoding.h"

namespace urlsieve::unpack {

// A link that takes knowledge of a format to see.
struct Link {
  // In the part. A URL that the extractor finds to start here is the same one.
  size_t begin = 0;
  size_t host_end = 0;
  std::vector<std::string> readings;  // The likeliest first.
  Encodings encodings = kPlain;
};

using Links = std::vector<Link>;  // In order.

}  // namespace urlsieve::unpack

#endif  // URLSIEVE_UNPACK_LINKS_H_
