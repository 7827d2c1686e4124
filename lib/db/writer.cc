#include "db/writer.h"

#include <future>
#include <optional>
#include <utility>

#include "base/launch.h"
#include "base/status.h"
#include "db/block_writer.h"
#include "db/feed_facts.h"
#include "db/listing_merger.h"
#include "db/rule_sorter.h"

namespace urlsieve::db {
namespace {

constexpr uint64_t kDefaultFilterBits = 5'000'000;
constexpr uint64_t kLeastAllowFilterBits = 128;
// Rules come in hash order, so the first ones are a fair sample.
constexpr size_t kSuffixSample = 20'000;
// The records of one text are read together, as one block.
constexpr size_t kMaxBytesOfOneText = 512 << 10;

using Listings = std::span<const PackedListing* const>;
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

// Calls `visit` with each run of a sorted part's listings that have one text.
template <typename Visit>
void ForEachText(Listings part, const Visit& visit) {
  for (size_t start = 0, end = 0; start < part.size(); start = end) {
    const PackedListing& first = *part[end++];
    while (end < part.size() && part[end]->hash == first.hash &&
           part[end]->text() == first.text()) {
      ++end;
    }
    visit(part.subspan(start, end - start));
  }
}

// Whether the rule is stored in a block, and so is found by a key.
bool HasKey(const Terms& terms) {
  return terms.scope != rule::Scope::kRange &&
         terms.form < rule::Form::kSitelessPattern;
}

void GatherKeys(const RuleSorter& sorter, KeySetBuilder& threat_keys,
                KeySetBuilder& allow_keys) {
  const auto add = [&](Listings listings) {
    bool has_key[2][2] = {};  // By side, and by whether it is an anchor.
    for (const PackedListing* listing : listings) {
      const Terms terms = *Terms::Unpack(listing->terms);
      const bool is_threat = terms.side() == Side::kThreat;
      const bool is_anchor = terms.form == rule::Form::kSitePattern;
      if (HasKey(terms) &&
          !std::exchange(has_key[is_threat][is_anchor], true)) {
        (is_threat ? threat_keys : allow_keys).Add(listing->text(), is_anchor);
      }
    }
  };
  sorter.ForEachPart([&add](Listings part) { ForEachText(part, add); });
}

// The filters and the key shapes.
absl::StatusOr<Sections> IndexKeys(const RuleSorter& sorter,
                                   size_t threat_listings,
                                   size_t allow_listings,
                                   const FilterChoice& filter) {
  // Whoever sizes the filter has chosen how much memory the keys may take.
  KeySetBuilder threat_keys(
      threat_listings, filter.bits == 0 ? Detail::kDetailed : Detail::kPlain);
  KeySetBuilder allow_keys(allow_listings, Detail::kPlain);
  GatherKeys(sorter, threat_keys, allow_keys);

  Sections sections;
  std::future<std::string> shapes = std::async(
      LaunchFor(threat_listings), &KeySetBuilder::BuildShapes, &threat_keys);
  URLSIEVE_ASSIGN(std::string bits,
                  threat_keys.BuildFilter(filter, kDefaultFilterBits));
  sections.emplace_back(kThreatFilter, std::move(bits));
  sections.emplace_back(kThreatShapes, shapes.get());
  if (!allow_keys.empty()) {
    URLSIEVE_ASSIGN(bits, allow_keys.BuildFilter({}, kLeastAllowFilterBits));
    sections.emplace_back(kAllowFilter, std::move(bits));
    sections.emplace_back(kAllowShapes, allow_keys.BuildShapes());
  }
  return sections;
}

// Passes each record to the section that holds it.
class Assembler {
 public:
  explicit Assembler(DatabaseInfo info) : info_(std::move(info)) {}

  void AddPart(Listings part) {
    ForEachText(
        part, [this](Listings listings) { AddText(merger_.Merge(listings)); });
    if (blocks_ || records_.size() >= kSuffixSample) WriteRecords();
  }

  absl::StatusOr<Image> Finish(std::future<absl::StatusOr<Sections>> keys,
                               Header header) && {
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
    URLSIEVE_ASSIGN(Sections key_sections, keys.get());
    std::ranges::move(key_sections, std::back_inserter(sections));
    sections.emplace_back(kIndex, blocks_->FinishIndex());
    return LayOut(header, std::move(info_), std::move(sections),
                  *std::move(blocks_));
  }

 private:
  void AddText(std::span<const NewRecord> records) {
    size_t bytes = 0;
    for (const NewRecord& record : records) {
      const Terms& terms = catalog_.attributes[record.attributes].terms;
      if (HasKey(terms)) {
        records_.push_back(record);
        bytes += record.extra.size() + 8;
      } else {
        (terms.scope == rule::Scope::kRange ? ranges_ : patterns_)
            .push_back(record);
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
  PackedListing* last_added = nullptr;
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
  const std::string extra = rule.is_pattern() || !listing.details.empty()
                                ? ExtraToStore(listing).Serialize()
                                : std::string();
  const Terms terms{rule.scope,        rule.form,    listing.kind,
                    listing.important, listing.hold, !extra.empty()};
  if (terms.side() == Side::kAllow) ++state_->allow_listings;
  const std::string_view text = TextToStore(rule, state_->text);
  // Ranges are stored in the order of their addresses, not in blocks.
  const uint32_t place =
      rule.is_range()
          ? static_cast<uint32_t>(rule.range.bits >> 96)
          : PlacementHash(KeyOf(text, state_->key), state_->header.hash_mask);
  state_->last_added =
      &state_->sorter.Add(place, listing.feed, terms.Pack(), text, extra);
  return absl::OkStatus();
}

PackedListing* Writer::last_added() const { return state_->last_added; }

void Writer::Remove(PackedListing* listing) {
  listing->feed = PackedListing::kRemoved;
}

KeySetBuilder Writer::ThreatKeys() const {
  KeySetBuilder threat_keys(state_->listings, Detail::kPlain);
  KeySetBuilder allow_keys(state_->allow_listings, Detail::kPlain);
  GatherKeys(state_->sorter, threat_keys, allow_keys);
  return threat_keys;
}

absl::StatusOr<Image> Writer::Finish(const FilterChoice& filter) && {
  const std::unique_ptr<State> state = std::move(state_);
  std::future<absl::StatusOr<Sections>> keys = std::async(
      LaunchFor(state->listings), IndexKeys, std::cref(state->sorter),
      state->listings - state->allow_listings, state->allow_listings, filter);
  Assembler assembler(std::move(state->info));
  state->sorter.ForEachPart([&](Listings part) { assembler.AddPart(part); });
  return std::move(assembler).Finish(std::move(keys), state->header);
}

absl::StatusOr<Segment::Shared> FinishInMemory(Writer&& writer,
                                               const FilterChoice& filter) {
  URLSIEVE_ASSIGN(const Image image, std::move(writer).Finish(filter));
  return Segment::Open(MemoryStorage(image.Joined()));
}

}  // namespace urlsieve::db
