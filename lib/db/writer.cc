#include "db/writer.h"

#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "base/status.h"
#include "db/block_writer.h"
#include "db/catalog.h"
#include "db/exact_rules.h"
#include "db/header.h"
#include "db/key_set.h"
#include "db/range_table.h"
#include "db/rule_sorter.h"
#include "url/percent.h"

namespace urlsieve::db {
namespace {

constexpr uint64_t kDefaultFilterBits = 5'000'000;
constexpr uint64_t kLeastAllowFilterBits = 512;
// Rules come in hash order, so the first ones are a fair sample.
constexpr size_t kSuffixSample = 20'000;

bool SameRule(const Listing& a, const Listing& b) {
  return a.hash == b.hash && a.kind == b.kind && a.scope == b.scope &&
         a.text() == b.text();
}

// Merges sorted listings into rules, and passes each rule to the sections.
class Assembler {
 public:
  Assembler(Catalog catalog, size_t block_listings, size_t allow_listings)
      : catalog_(std::move(catalog)),
        block_keys_(block_listings),
        allow_keys_(allow_listings) {}

  void AddPart(std::span<const Listing* const> listings) {
    for (size_t i = 0; i < listings.size();) {
      const Listing& rule = *listings[i];
      tag_.kind = rule.kind;
      tag_.scope = rule.scope;
      tag_.feeds.assign(1, rule.feed);
      for (++i; i < listings.size() && SameRule(*listings[i], rule); ++i) {
        if (tag_.feeds.back() != listings[i]->feed) {
          tag_.feeds.push_back(listings[i]->feed);
        }
      }
      AddRule(rule, CountTag());
    }
    if (blocks_ || records_.size() >= kSuffixSample) WriteRecords();
  }

  absl::StatusOr<Image> Finish(const FilterChoice& filter, Header header) && {
    WriteRecords();
    std::array<std::string, kSectionCount> sections;
    sections[kCatalog] = catalog_.Serialize();
    sections[kRanges] = RangeTable::Serialize(std::move(ranges_));
    URLSIEVE_ASSIGN(sections[kBlockFilter],
                    block_keys_.BuildFilter(filter, kDefaultFilterBits));
    sections[kBlockShapes] = block_keys_.BuildShapes();
    URLSIEVE_ASSIGN(sections[kAllowFilter],
                    allow_keys_.BuildFilter({}, kLeastAllowFilterBits));
    sections[kAllowShapes] = allow_keys_.BuildShapes();
    sections[kIndex] = blocks_->FinishIndex();

    Image image{.info = {}, .pieces = {std::string(header.bytes())}};
    for (size_t i = 0; i < kSectionCount; ++i) {
      header.sections[i] = {sections[i].size(), Checksum(sections[i])};
      image.pieces.push_back(std::move(sections[i]));
    }
    header.id = Checksum(header.bytes()) ^ blocks_->Digest();
    for (std::string& piece : std::move(*blocks_).Seal(header.id)) {
      image.pieces.push_back(std::move(piece));
    }
    for (const std::string& piece : image.pieces) {
      header.file_size += piece.size();
    }
    header.Seal();
    image.pieces[0] = header.bytes();

    image.info.format_version = header.version;
    image.info.id = header.id;
    image.info.file_bytes = header.file_size;
    catalog_.Describe(image.info);
    return image;
  }

 private:
  // The number of `tag_`, which is most often that of the rule before.
  uint32_t CountTag() {
    if (catalog_.tags.empty() || catalog_.tags[last_tag_] != tag_) {
      const auto [entry, is_new] =
          tag_numbers_.try_emplace(tag_, catalog_.tags.size());
      if (is_new) {
        catalog_.tags.push_back(tag_);
        catalog_.rules_by_tag.push_back(0);
      }
      last_tag_ = entry->second;
    }
    ++catalog_.rules_by_tag[last_tag_];
    return last_tag_;
  }

  void AddRule(const Listing& rule, uint32_t tag) {
    if (rule.scope == Scope::kRange) {
      ranges_.push_back(
          {url::ParseRange(rule.text()).value_or(url::AddressRange()), tag});
      return;
    }
    (rule.kind == RuleKind::kBlock ? block_keys_ : allow_keys_)
        .Add(rule.text());
    records_.push_back({rule.text(), rule.hash, tag});
  }

  void WriteRecords() {
    if (!blocks_) {
      std::vector<std::string_view> sample;
      sample.reserve(records_.size());
      for (const Record& record : records_) sample.push_back(record.text);
      catalog_.suffixes = ChooseSuffixes(sample);
      blocks_.emplace(catalog_.suffixes);
    }
    blocks_->Add(records_);
    records_.clear();
  }

  Catalog catalog_;
  Tag tag_;
  uint32_t last_tag_ = 0;
  absl::flat_hash_map<Tag, uint32_t> tag_numbers_;
  std::vector<RangeTable::Entry> ranges_;
  KeySetBuilder block_keys_;
  KeySetBuilder allow_keys_;
  std::vector<Record> records_;
  std::optional<BlockWriter> blocks_;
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
  Catalog catalog;
  RuleSorter sorter;
  uint64_t listings = 0;
  uint64_t allow_listings = 0;
  std::string key;
};

Writer::Writer(uint32_t hash_mask) : state_(std::make_unique<State>()) {
  state_->header.hash_mask = hash_mask;
}

Writer::~Writer() = default;

uint32_t Writer::AddFeed(std::string name) {
  state_->catalog.feed_names.push_back(std::move(name));
  return state_->catalog.feed_names.size() - 1;
}

absl::Status Writer::Add(const Rule& rule, RuleKind kind, uint32_t feed) {
  if (++state_->listings > kMaxRules) {
    return absl::ResourceExhaustedError("past the limit of 150 million rules");
  }
  if (kind != RuleKind::kBlock) ++state_->allow_listings;
  std::string_view key = rule.text;
  if (url::HasUpperCase(key)) {
    url::FoldCase(state_->key.assign(key));
    key = state_->key;
  }
  state_->sorter.Add(PlacementHash(key, state_->header.hash_mask), rule, kind,
                     feed);
  return absl::OkStatus();
}

absl::StatusOr<Image> Writer::Finish(const FilterChoice& filter) && {
  const std::unique_ptr<State> state = std::move(state_);
  Assembler assembler(std::move(state->catalog),
                      state->listings - state->allow_listings,
                      state->allow_listings);
  state->sorter.ForEachPart(
      [&](std::span<const Listing* const> part) { assembler.AddPart(part); });
  return std::move(assembler).Finish(filter, state->header);
}

}  // namespace urlsieve::db
