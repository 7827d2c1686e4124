#ifndef URLSIEVE_DB_BLOCK_WRITER_H_
#define URLSIEVE_DB_BLOCK_WRITER_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "db/block.h"

namespace urlsieve::db {

// A record on its way into the file.
struct NewRecord {
  std::string_view text;
  uint32_t hash;
  uint32_t attributes;  // Their number in the catalog.
  std::string_view extra;
};

// Cuts records into the blocks and the index that ExactRules reads.
class BlockWriter {
 public:
  explicit BlockWriter(std::span<const std::string> suffixes)
      : encoder_(suffixes) {}

  // Takes the next records in order. Those of one hash come in one call.
  void Add(std::span<const NewRecord> records);

  // Ends the last block, and returns the index section.
  std::string FinishIndex();

  // A digest of all the blocks.
  uint64_t Digest() const;

  // The blocks in pieces, with their checksums tied to the database.
  std::vector<std::string> Seal(uint64_t database_id) &&;

 private:
  void EndBlock();

  RecordEncoder encoder_;
  std::string block_;  // The one being filled.
  uint32_t first_hash_ = 0;
  std::vector<std::string> pieces_;
  std::vector<uint32_t> sizes_;
  std::vector<uint64_t> checksums_;
  std::string index_;
};

}  // namespace urlsieve::db

#endif  // URLSIEVE_DB_BLOCK_WRITER_H_
