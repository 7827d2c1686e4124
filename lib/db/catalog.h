// The tables that records refer to by number.
#ifndef URLSIEVE_DB_CATALOG_H_
#define URLSIEVE_DB_CATALOG_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/bytes.h"
#include "db/record.h"

namespace urlsieve::db {

struct Catalog {
  static absl::StatusOr<Catalog> Parse(std::string_view bytes,
                                       size_t feed_count);
  std::string Serialize() const;

  // Reads the number of a record's attributes. A bad one fails `in`.
  const RuleAttributes* ReadAttributes(ByteReader& in) const {
    const uint64_t number = in.Varint();
    if (number < attributes.size()) return &attributes[number];
    in.Fail();
    return nullptr;
  }

  std::vector<std::string> suffixes = {};  // See block.h.
  std::vector<RuleAttributes> attributes = {};
};

// A number that no feed has fails `in`.
std::vector<uint32_t> ReadFeedNumbers(ByteReader& in, size_t feed_count);

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_CATALOG_H_
