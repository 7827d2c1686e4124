#include "db/exact_rules.h"

#include <algorithm>
#include <numeric>

#include "base/bytes.h"
#include "base/status.h"
#include "db/block.h"

// GCC 16 gives this warning wrongly for a std::generator that is a member.
#pragma GCC diagnostic ignored "-Wmismatched-new-delete"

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
  index_.resize(count + 1, {UINT32_MAX, 0});
  directory_.assign(parts + 1, 0);
  uint64_t offset = header_.blocks_offset;
  for (size_t i = 0; i <= count; ++i) {
    index_[i].low_offset = offset;
    carries_.resize(offset >> 32, i);
    if (i == count) break;
    index_[i].first_hash = in.Fixed<uint32_t>();
    const uint64_t size = in.Varint();
    if (size <= kChecksumBytes || size > kMaxBlockBytes) {
      return Damaged("index");
    }
    offset += size;
    ++directory_[PartOf(index_[i].first_hash, parts) + 1];
  }
  std::partial_sum(directory_.begin(), directory_.end(), directory_.begin());
  cache_.Reset(storage_.cache_bytes(), count);
  const bool is_sound =
      in.ok() && offset == header_.file_size &&
      std::ranges::is_sorted(index_, {}, &IndexEntry::first_hash);
  return is_sound ? absl::OkStatus() : Damaged("index");
}

size_t ExactRules::memory_bytes() const {
  return std::span(index_).size_bytes() + std::span(directory_).size_bytes();
}

uint64_t ExactRules::OffsetOf(size_t block) const {
  const uint64_t carries =
      std::ranges::upper_bound(carries_, block) - carries_.begin();
  return carries << 32 | index_[block].low_offset;
}

// Each step waits for memory, so it is a loop of its own.
void ExactRules::StartSearches(std::span<Lookup> lookups,
                               std::vector<Scratch::Search>& searches) const {
  const size_t parts = directory_.size() - 1;
  searches.clear();
  for (Lookup& lookup : lookups) {
    lookup.hash = PlacementHash(lookup.key, header_.hash_mask);
    __builtin_prefetch(&directory_[PartOf(lookup.hash, parts)]);
  }
  for (Lookup& lookup : lookups) {
    const size_t part = PartOf(lookup.hash, parts);
    searches.push_back({directory_[part], directory_[part + 1], &lookup});
    __builtin_prefetch(&index_[directory_[part]]);
  }
  for (auto& [low, high, lookup, read] : searches) {
    const IndexEntry* const first = &index_[low];
    // A binary search with no branch on the data, which would be mispredicted.
    const IndexEntry* after = first;
    for (size_t left = high - low; left > 0; left /= 2) {
      after += (after[left / 2].first_hash <= lookup->hash) * (left - left / 2);
    }
    high = after - index_.data();
    // The rules of one hash start a block or lie wholly inside one.
    if (high > 0 && after[-1].first_hash == lookup->hash) {
      low = std::ranges::lower_bound(first, after, lookup->hash, {},
                                     &IndexEntry::first_hash) -
            index_.data();
    } else {
      low = high - (high > 0 ? 1 : 0);
    }
  }
}

// Reads the block in the middle of each search, once however many want it.
void ExactRules::ReadMiddles(bool may_wait, Scratch& scratch,
                             Accesses& accesses) const {
  auto& [searches, reads] = scratch;
  if (reads.size() < searches.size()) reads.resize(searches.size());
  if (!storage_.is_in_memory())
    std::ranges::sort(searches, {}, &Scratch::Search::middle);
  size_t wanted = 0;
  size_t first_kept = searches.size();
  for (size_t i = 0; i < searches.size(); ++i) {
    const uint32_t block = searches[i].middle();
    if (i > 0 && searches[i - 1].middle() == block) {
      searches[i].read = searches[i - 1].read;
    } else if (cache_.CopyIfKept(block, reads[first_kept - 1].buffer)) {
      BlockRead& read = reads[searches[i].read = --first_kept];
      read.status = absl::OkStatus();
      read.bytes = read.buffer;
      ++accesses.cache;
    } else {
      BlockRead& read = reads[searches[i].read = wanted++];
      read.block = block;
      read.offset = OffsetOf(block);
      read.size = index_[block + 1].low_offset - index_[block].low_offset;
    }
  }
  const std::span<BlockRead> missing = std::span(reads).first(wanted);
  if (may_wait || storage_.is_in_memory()) return Read(missing, accesses);
  for (BlockRead& read : missing) read.status = absl::CancelledError();
}

void ExactRules::Read(std::span<BlockRead> reads, Accesses& accesses) const {
  if (reads.empty()) return;
  storage_.ReadBlocks(reads, accesses);
  if (storage_.is_in_memory()) return;  // It was verified as a whole.
  for (BlockRead& read : reads) {
    if (!read.status.ok()) continue;
    if (VerifyBlock(read.bytes, BlockSalt(header_.id, read.block))) {
      cache_.Offer(read.block, read.bytes);
    } else {
      read.status = storage_.Reject(read);
    }
  }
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

void ExactRules::Find(std::span<Lookup> lookups, bool may_wait,
                      Scratch& scratch, Accesses& accesses) const {
  std::vector<Scratch::Search>& searches = scratch.searches;
  StartSearches(lookups, searches);
  while (true) {
    std::erase_if(searches, [](const auto& s) { return s.low == s.high; });
    if (searches.empty()) return;
    ReadMiddles(may_wait, scratch, accesses);
    for (Scratch::Search& search : searches) {
      Advance(search, scratch.reads[search.read]);
    }
  }
}

std::generator<std::string_view> ExactRules::Blocks(
    absl::Status& status) const {
  for (size_t block = 0; block < block_count();) {
    const uint64_t start = OffsetOf(block);
    const uint64_t end = std::min(start + kBulkReadBytes, header_.file_size);
    const absl::StatusOr<std::string> bulk = storage_.Read(start, end - start);
    status = bulk.status();
    if (!status.ok()) co_return;
    for (; block < block_count() && OffsetOf(block + 1) <= end; ++block) {
      const std::string_view bytes = std::string_view(*bulk).substr(
          OffsetOf(block) - start, OffsetOf(block + 1) - OffsetOf(block));
      if (!VerifyBlock(bytes, BlockSalt(header_.id, block))) {
        status = Damaged(Concat("exact rules, at byte ", OffsetOf(block)));
        co_return;
      }
      co_yield bytes;
    }
  }
}

absl::Status ExactRules::Verify() const {
  absl::Status status;
  std::ranges::for_each(Blocks(status), std::identity());
  return status;
}

std::generator<const Record&> ExactRules::Records(absl::Status& status) const {
  std::string text;
  for (const std::string_view block : Blocks(status)) {
    RecordCursor record(block, catalog_);
    while (record.Next()) {
      co_yield {record.Text(text), record.attributes(), record.extra()};
    }
    if (!record.ok()) {
      status = Damaged("exact rules");
      co_return;
    }
  }
}

}  // namespace urlsieve::db
