#include "db/exact_rules.h"

#include <algorithm>
#include <numeric>

#include "base/bytes.h"
#include "base/status.h"
#include "db/block.h"

namespace urlsieve::db {
namespace {

constexpr size_t kBlocksPerPart = 4;
constexpr uint64_t kMaxBlockBytes = 1 << 20;
constexpr uint64_t kBulkReadBytes = 4 << 20;

size_t PartOf(uint64_t hash, size_t parts) { return hash * parts >> 32; }

}  // namespace

absl::Status ExactRules::LoadIndex(std::string_view index) {
  ByteReader in(index);
  const size_t count = in.Count();
  const size_t parts = count / kBlocksPerPart + 1;
  first_hashes_.resize(count);
  offsets_.assign(count + 1, header_.blocks_offset);
  directory_.assign(parts + 1, 0);
  for (size_t i = 0; i < count; ++i) {
    first_hashes_[i] = in.Fixed<uint32_t>();
    const uint64_t size = in.Varint();
    if (size <= kChecksumBytes || size > kMaxBlockBytes) {
      return Damaged("index");
    }
    offsets_[i + 1] = offsets_[i] + size;
    ++directory_[PartOf(first_hashes_[i], parts) + 1];
  }
  std::partial_sum(directory_.begin(), directory_.end(), directory_.begin());
  const bool is_sound =
      in.ok() && offsets_.back() == header_.file_size &&
      std::is_sorted(first_hashes_.begin(), first_hashes_.end());
  return is_sound ? absl::OkStatus() : Damaged("index");
}

size_t ExactRules::memory_bytes() const {
  return std::span(first_hashes_).size_bytes() +
         std::span(offsets_).size_bytes() + std::span(directory_).size_bytes();
}

// The rules of one hash start a block or lie wholly inside one.
ExactRules::Scratch::Search ExactRules::StartSearch(Lookup& lookup) const {
  const uint32_t hash = PlacementHash(lookup.key, header_.hash_mask);
  const size_t part = PartOf(hash, directory_.size() - 1);
  const uint32_t* const start = first_hashes_.data();
  const uint32_t* const first = start + directory_[part];
  // A binary search with no branch on the data, which would be mispredicted.
  const uint32_t* after = first;
  for (size_t left = directory_[part + 1] - directory_[part]; left > 0;
       left /= 2) {
    after += (after[left / 2] <= hash) * (left - left / 2);
  }
  const uint32_t high = after - start;
  if (high == 0) return {0, 0, &lookup};
  __builtin_prefetch(&offsets_[high]);
  if (after[-1] != hash) return {high - 1, high, &lookup};
  return {static_cast<uint32_t>(std::lower_bound(first, after, hash) - start),
          high, &lookup};
}

void ExactRules::Advance(Scratch::Search& search, const BlockRead& read) const {
  Lookup& lookup = *search.lookup;
  const Scratch::Search before = search;
  search.low = search.high;
  lookup.status = read.status;
  if (!read.status.ok()) return;

  RecordCursor record(read.bytes, catalog_);
  while (record.Next()) {
    if (record.TextIs(lookup.text)) {
      lookup.found.push_back(
          {record.attributes(), std::string(record.extra())});
    } else if (!lookup.found.empty()) {
      break;
    }
  }
  if (!record.ok()) {
    lookup.status = Damaged("exact rules");
  } else if (lookup.found.empty() && before.high - before.low > 1) {
    RecordCursor first(read.bytes, catalog_);
    first.Next();
    std::string buffer;
    search = lookup.text < first.Text(buffer)
                 ? Scratch::Search{before.low, before.middle(), &lookup}
                 : Scratch::Search{before.middle() + 1, before.high, &lookup};
  }
}

void ExactRules::Find(std::span<Lookup> lookups, Scratch& scratch,
                      Accesses& accesses) const {
  auto& [searches, reads, read_of_block] = scratch;
  searches.clear();
  for (Lookup& lookup : lookups) searches.push_back(StartSearch(lookup));
  if (reads.size() < searches.size()) reads.resize(searches.size());

  while (true) {
    std::erase_if(searches, [](const auto& s) { return s.low == s.high; });
    if (searches.empty()) return;
    read_of_block.clear();
    read_of_block.reserve(searches.size());
    for (Scratch::Search& search : searches) {
      const uint32_t block = search.middle();
      search.read =
          read_of_block.try_emplace(block, read_of_block.size()).first->second;
      BlockRead& read = reads[search.read];
      read.offset = offsets_[block];
      read.size = offsets_[block + 1] - read.offset;
      read.salt = BlockSalt(header_.id, block);
    }
    storage_.ReadBlocks(std::span(reads).first(read_of_block.size()), accesses);
    for (Scratch::Search& search : searches) {
      Advance(search, reads[search.read]);
    }
  }
}

absl::Status ExactRules::ForEachBlock(
    const std::function<absl::Status(std::string_view)>& visit) const {
  for (size_t block = 0; block < block_count();) {
    const uint64_t start = offsets_[block];
    const uint64_t end = std::min(start + kBulkReadBytes, offsets_.back());
    URLSIEVE_ASSIGN(const std::string bulk, storage_.Read(start, end - start));
    for (; block < block_count() && offsets_[block + 1] <= end; ++block) {
      const std::string_view bytes = std::string_view(bulk).substr(
          offsets_[block] - start, offsets_[block + 1] - offsets_[block]);
      if (!VerifyBlock(bytes, BlockSalt(header_.id, block))) {
        return Damaged(Concat("exact rules, at byte ", offsets_[block]));
      }
      URLSIEVE_TRY(visit(bytes));
    }
  }
  return absl::OkStatus();
}

absl::Status ExactRules::Verify() const {
  return ForEachBlock([](std::string_view) { return absl::OkStatus(); });
}

absl::Status ExactRules::ForEach(const Visitor& visit) const {
  std::string text;
  return ForEachBlock([&](std::string_view block) {
    RecordCursor record(block, catalog_);
    while (record.Next()) {
      URLSIEVE_TRY(
          visit({record.Text(text), record.attributes(), record.extra()}));
    }
    return record.ok() ? absl::OkStatus() : Damaged("exact rules");
  });
}

}  // namespace urlsieve::db
