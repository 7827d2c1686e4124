#include "db/block_writer.h"

#include <cstring>

#include "base/bytes.h"
#include "db/header.h"

namespace urlsieve::db {
namespace {

// A block ends at the first chance past this size.
constexpr size_t kBlockBytes = 368;
constexpr size_t kPieceBytes = 1 << 20;

}  // namespace

void BlockWriter::Add(std::span<const NewRecord> records) {
  for (size_t start = 0, end = 0; start < records.size(); start = end) {
    size_t run_bytes = 0;
    for (; end < records.size() && records[end].hash == records[start].hash;
         ++end) {
      run_bytes += records[end].text.size() + records[end].extra.size();
    }
    // A run of one hash is cut only if it starts a block, and never between
    // rules of one text.
    const bool may_cut = run_bytes > kBlockBytes;
    if (may_cut || block_.size() >= kBlockBytes) EndBlock();
    for (size_t i = start; i < end; ++i) {
      const NewRecord& record = records[i];
      if (may_cut && block_.size() >= kBlockBytes &&
          record.text != records[i - 1].text) {
        EndBlock();
      }
      if (block_.empty()) first_hash_ = record.hash;
      encoder_.Append(record.text, record.attributes, record.extra, block_);
    }
  }
}

void BlockWriter::EndBlock() {
  if (block_.empty()) return;
  checksums_.push_back(Checksum(block_));
  block_.append(kChecksumBytes, '\0');
  sizes_.push_back(block_.size());
  AppendFixed(first_hash_, index_);
  AppendVarint(block_.size(), index_);
  if (pieces_.empty() || pieces_.back().size() + block_.size() > kPieceBytes) {
    pieces_.emplace_back().reserve(kPieceBytes);
  }
  pieces_.back() += block_;
  block_.clear();
  encoder_.StartBlock();
}

std::string BlockWriter::FinishIndex() {
  EndBlock();
  std::string index;
  AppendVarint(sizes_.size(), index);
  return index + index_;
}

uint64_t BlockWriter::Digest() const {
  return Checksum(AsBytes(std::span(checksums_)));
}

std::vector<std::string> BlockWriter::Seal(uint64_t database_id) && {
  size_t block = 0;
  for (std::string& piece : pieces_) {
    for (size_t end = 0; end < piece.size(); ++block) {
      end += sizes_[block];
      const uint64_t checksum =
          checksums_[block] ^ BlockSalt(database_id, block);
      std::memcpy(&piece[end - kChecksumBytes], &checksum, kChecksumBytes);
    }
  }
  return std::move(pieces_);
}

}  // namespace urlsieve::db
