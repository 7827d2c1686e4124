// Where format version 1 differs. Its other sections and its blocks are valid
// in version 2, so such a file is read in place.
#ifndef URLSIEVE_DB_VERSION1_H_
#define URLSIEVE_DB_VERSION1_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/bytes.h"
#include "db/catalog.h"
#include "db/header.h"
#include "urlsieve/database.h"

namespace urlsieve::db::version1 {

inline constexpr size_t kHeaderBytes = 152;

// Reads what lies between the file's size and the header's checksum.
void ReadRestOfHeader(ByteReader& in, Header& header);

// Leaves the offsets to the caller.
std::vector<Section> ParseDirectory(std::string_view bytes);

// Also fills in the feeds and the counts of rules.
absl::StatusOr<Catalog> ParseCatalog(std::string_view bytes,
                                     DatabaseInfo& info);

}  // namespace urlsieve::db::version1

#endif  // URLSIEVE_DB_VERSION1_H_
