#include "db/writer.h"

#include <optional>
#include <utility>

#include "base/status.h"
#include "db/block_writer.h"
#include "db/feed_facts.h"
#include "db/listing_merger.h"
#include "db/reader.h"
#include "db/rule_sorter.h"
#include "url/percent.h"

namespace urlsieve::db {
namespace {

constexpr uint64_t kDefaultFilterBits = 5'000'000;
constexpr uint64_t kLeastAllowFilterBits = 128;
// Rules come in hash order, so the first ones are a fair sample.
constexpr size_t kSuffixSample = 20'000;
// The records of one text are read together, as one block.
constexpr size_t kMaxBytesOfOneText = 512 << 10;

using Sections = std::vector<std::pair<SectionType, std::string>>;

// Puts the header and the directory before the sections and the blocks.
Image LayOut(Header header, DatabaseInfo info, Sections sections,
             BlockWriter blocks) {
  std::vector<Section> directory;
  Image image{std::move(info), std::vector<std::string>(2)};
  for (auto& [type, bytes] : sections) {
    directory.push_back(
        {std::string(type.tag), {0, bytes.size(), Checksum(bytes)}});
    image.pieces.push_back(std::move(bytes));
  }
  const std::string& listed = image.pieces[1] = SerializeDirectory(directory);
  header.directory = {Header::kBytes, listed.size(), Checksum(listed)};
  image.pieces[0] = header.Serialize();
  header.id = Checksum(image.pieces[0]) ^ blocks.Digest();
  for (const std::string& piece : image.pieces)
    header.blocks_offset += piece.size();
  header.file_size = header.blocks_offset;
  for (std::string& piece : std::move(blocks).Seal(header.id)) {
    header.file_size += piece.size();
    image.pieces.push_back(std::move(piece));
  }
  image.pieces[0] = header.Serialize();

  image.info.format_version = header.version;
  image.info.id = header.id;
  image.info.file_bytes = header.file_size;
  return image;
}

// Passes each record to the section that holds it.
class Assembler {
 public:
  Assembler(DatabaseInfo info, size_t threat_listings, size_t allow_listings)
      : info_(std::move(info)),
        threat_keys_(threat_listings),
        allow_keys_(allow_listings) {}

  void AddPart(std::span<const PackedListing* const> listings) {
    for (size_t start = 0, end = 0; start < listings.size(); start = end) {
      const PackedListing& first = *listings[end++];
      while (end < listings.size() && listings[end]->hash == first.hash &&
             listings[end]->text() == first.text()) {
        ++end;
      }
      AddText(merger_.Merge(listings.subspan(start, end - start)));
    }
    if (blocks_ || records_.size() >= kSuffixSample) WriteRecords();
  }

  absl::StatusOr<Image> Finish(const FilterChoice& filter, Header header) && {
    URLSIEVE_TRY(status_);
    WriteRecords();
    Sections sections = {{kFeeds, SerializeFeedFacts(info_)},
                         {kCatalog, catalog_.Serialize()}};
    if (!ranges_.empty()) {
      sections.emplace_back(kRanges, RangeTable::Serialize(ranges_));
    }
    if (!patterns_.empty()) {
      sections.emplace_back(kPatterns, PatternTable::Serialize(patterns_));
      for (const Side side : kSides) {
        URLSIEVE_TRY(PatternTable::Parse(sections.back().second, catalog_, side)
                         .status());
      }
    }
    URLSIEVE_ASSIGN(std::string bits,
                    threat_keys_.BuildFilter(filter, kDefaultFilterBits));
    sections.emplace_back(kThreatFilter, std::move(bits));
    sections.emplace_back(kThreatShapes, threat_keys_.BuildShapes());
    if (!allow_keys_.empty()) {
      URLSIEVE_ASSIGN(bits, allow_keys_.BuildFilter({}, kLeastAllowFilterBits));
      sections.emplace_back(kAllowFilter, std::move(bits));
      sections.emplace_back(kAllowShapes, allow_keys_.BuildShapes());
    }
    sections.emplace_back(kIndex, blocks_->FinishIndex());
    return LayOut(header, std::move(info_), std::move(sections),
                  *std::move(blocks_));
  }

 private:
  void AddText(std::span<const NewRecord> records) {
    bool has_key[2][2] = {};  // By side, and by whether it is an anchor.
    size_t bytes = 0;
    for (const NewRecord& record : records) {
      const Terms& terms = catalog_.attributes[record.attributes].terms;
      if (terms.scope == rule::Scope::kRange) {
        ranges_.push_back(record);
      } else if (terms.form >= rule::Form::kSitelessPattern) {
        patterns_.push_back(record);
      } else {
        const bool is_threat = terms.side() == Side::kThreat;
        const bool is_anchor = terms.form == rule::Form::kSitePattern;
        if (!std::exchange(has_key[is_threat][is_anchor], true)) {
          (is_threat ? threat_keys_ : allow_keys_).Add(record.text, is_anchor);
        }
        records_.push_back(record);
        bytes += record.extra.size() + 8;
      }
    }
    if (bytes > kMaxBytesOfOneText) {
      status_ = absl::ResourceExhaustedError(
          Concat(records[0].text.substr(0, 200),
                 ": its listings, with the patterns that start so, are past "
                 "the limit of 512 KiB"));
    }
  }

  void WriteRecords() {
    if (!blocks_) {
      std::vector<std::string_view> sample;
      sample.reserve(records_.size());
      for (const NewRecord& record : records_) sample.push_back(record.text);
      catalog_.suffixes = ChooseSuffixes(sample);
      blocks_.emplace(catalog_.suffixes);
    }
    blocks_->Add(records_);
    records_.clear();
  }

  DatabaseInfo info_;
  Catalog catalog_;
  ListingMerger merger_{catalog_, info_};
  std::vector<NewRecord> ranges_;
  std::vector<NewRecord> patterns_;
  KeySetBuilder threat_keys_;
  KeySetBuilder allow_keys_;
  std::vector<NewRecord> records_;
  std::optional<BlockWriter> blocks_;
  absl::Status status_;
};

}  // namespace

std::string Image::Joined() const {
  std::string bytes;
  bytes.reserve(info.file_bytes);
  for (const std::string& piece : pieces) bytes += piece;
  return bytes;
}

struct Writer::State {
  Header header;
  DatabaseInfo info;
  RuleSorter sorter;
  uint64_t listings = 0;
  uint64_t allow_listings = 0;
  std::string text;
  std::string key;
};

Writer::Writer(uint32_t hash_mask) : state_(std::make_unique<State>()) {
  state_->header.hash_mask = hash_mask;
}

Writer::~Writer() = default;

uint32_t Writer::AddFeed(std::string name) {
  info().feeds.push_back({std::move(name)});
  return info().feeds.size() - 1;
}

DatabaseInfo& Writer::info() { return state_->info; }

absl::Status Writer::Add(const rule::ListingView& listing) {
  if (++state_->listings > kMaxRules) {
    return absl::ResourceExhaustedError("past the limit of 150 million rules");
  }
  const rule::Rule& rule = listing.rule;
  std::string extra;
  if (rule.is_pattern() || !listing.details.empty()) {
    extra = ExtraToStore(listing).Serialize();
  }
  const Terms terms{rule.scope,        rule.form,    listing.kind,
                    listing.important, listing.hold, !extra.empty()};
  if (terms.side() == Side::kAllow) ++state_->allow_listings;
  const std::string_view text = TextToStore(rule, state_->text);
  std::string_view key = text;
  if (!rule.is_range() && url::HasUpperCase(key)) {
    url::FoldCase(state_->key.assign(key));
    key = state_->key;
  }
  state_->sorter.Add(PlacementHash(key, state_->header.hash_mask), listing.feed,
                     terms.Pack(), text, extra);
  return absl::OkStatus();
}

absl::StatusOr<Image> Writer::Finish(const FilterChoice& filter) && {
  const std::unique_ptr<State> state = std::move(state_);
  Assembler assembler(std::move(state->info),
                      state->listings - state->allow_listings,
                      state->allow_listings);
  state->sorter.ForEachPart([&](std::span<const PackedListing* const> part) {
    assembler.AddPart(part);
  });
  return std::move(assembler).Finish(filter, state->header);
}

absl::StatusOr<Database> WithFilter(const Database& database,
                                    const FilterChoice& filter) {
  Writer writer;
  writer.info().public_suffix_list = database.info().public_suffix_list;
  for (FeedInfo feed : database.info().feeds) {
    feed.rules = feed.unique_rules = feed.held_back = 0;
    writer.info().feeds.push_back(std::move(feed));
  }
  absl::Status added;
  URLSIEVE_TRY(Access::ReaderOf(database)->ForEachListing(
      [&](const rule::ListingView& listing) {
        added.Update(writer.Add(listing));
      }));
  URLSIEVE_TRY(added);
  URLSIEVE_ASSIGN(const Image image, std::move(writer).Finish(filter));
  return Database::FromBytes(image.Joined());
}

}  // namespace urlsieve::db
