#include "db/segment.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "base/status.h"
#include "db/feed_facts.h"
#include "db/version1.h"

namespace urlsieve::db {

std::strong_ordering OrderInFile(const rule::Rule& a, const rule::Rule& b) {
  const auto section = [](const rule::Rule& rule) {
    return rule.is_range() ? 0 : rule.is_siteless() ? 1 : 2;
  };
  if (section(a) != section(b)) return section(a) <=> section(b);
  if (a.is_range()) return (b.range < a.range) <=> (a.range < b.range);
  std::string buffer;
  const std::string_view text_a = TextToStore(a, buffer);
  const std::string_view text_b = TextToStore(b, buffer);
  if (text_a == text_b) return std::strong_ordering::equal;
  const auto place = [&](std::string_view text) {
    return std::pair(PlacementHash(KeyOf(text, buffer), UINT32_MAX), text);
  };
  return place(text_a) <=> place(text_b);
}

absl::StatusOr<Segment::Shared> Segment::Open(std::unique_ptr<Storage> storage,
                                              std::string_view start) {
  std::shared_ptr<Segment> segment(new Segment(std::move(storage)));
  segment->start_ = start;
  URLSIEVE_TRY(segment->Load());
  segment->start_ = {};
  if (segment->storage_->is_in_memory()) {
    URLSIEVE_TRY(segment->exact_rules_.Verify());
    segment->info_.memory_bytes += segment->info_.file_bytes;
  }
  return segment;
}

absl::StatusOr<Segment::Shared> Segment::OpenWithFilter(
    std::unique_ptr<Storage> storage, std::string filter) {
  std::shared_ptr<Segment> segment(new Segment(std::move(storage)));
  URLSIEVE_TRY(segment->Load());
  URLSIEVE_ASSIGN(segment->keys_[static_cast<int>(Side::kThreat)]->filter,
                  Filter::Deserialize(std::move(filter)));
  return segment;
}

absl::StatusOr<std::string> Segment::Read(uint64_t offset,
                                          uint64_t size) const {
  if (offset + size > start_.size()) return storage_->Read(offset, size);
  return std::string(start_.substr(offset, size));
}

absl::StatusOr<std::string> Segment::ReadVerified(const Extent& extent,
                                                  std::string_view part) const {
  URLSIEVE_ASSIGN(std::string bytes, Read(extent.offset, extent.size));
  if (Checksum(bytes) != extent.checksum) return Damaged(part);
  return bytes;
}

absl::StatusOr<Segment::Sections> Segment::ReadSections() const {
  URLSIEVE_ASSIGN(const std::string bytes,
                  ReadVerified(header_.directory, "directory"));
  URLSIEVE_ASSIGN(const std::vector<Section> directory,
                  header_.ParseDirectory(bytes));
  Sections sections;
  for (const auto& [tag, extent] : directory) {
    const auto* const type =
        std::ranges::find(kSectionTypes, tag, &SectionType::tag);
    if (type != std::end(kSectionTypes)) {
      URLSIEVE_ASSIGN(sections[type->tag], ReadVerified(extent, type->name));
    } else if (!absl::ascii_islower(tag[0])) {
      return absl::UnimplementedError(
          Concat("section ", absl::CHexEscape(tag), " needs a newer urlsieve"));
    }
  }
  return sections;
}

absl::Status Segment::Load() {
  const uint64_t size = storage_->size();
  URLSIEVE_ASSIGN(const std::string start,
                  Read(0, std::min<uint64_t>(size, kStartBytes)));
  URLSIEVE_ASSIGN(header_, Header::Parse(start, size));
  URLSIEVE_ASSIGN(Sections sections, ReadSections());
  const auto section = [&sections](const SectionType& type) -> std::string& {
    return sections[type.tag];
  };

  if (header_.version == 1) {
    URLSIEVE_ASSIGN(catalog_, version1::ParseCatalog(section(kCatalog), info_));
  } else {
    URLSIEVE_TRY(ParseFeedFacts(section(kFeeds), info_));
    URLSIEVE_ASSIGN(catalog_,
                    Catalog::Parse(section(kCatalog), info_.feeds.size()));
  }
  URLSIEVE_ASSIGN(ranges_, RangeTable::Parse(section(kRanges), catalog_));
  URLSIEVE_TRY(exact_rules_.LoadIndex(section(kIndex)));
  pattern_bytes_ = std::move(section(kPatterns));
  URLSIEVE_TRY(LoadSide(Side::kThreat, std::move(section(kThreatFilter)),
                        std::move(section(kThreatShapes))));
  URLSIEVE_TRY(LoadSide(Side::kAllow, std::move(section(kAllowFilter)),
                        std::move(section(kAllowShapes))));

  info_.format_version = header_.version;
  info_.id = header_.id;
  info_.file_bytes = size;
  info_.blocks = exact_rules_.block_count();
  info_.memory_bytes += header_.blocks_offset - section(kIndex).size() -
                        section(kRanges).size() + exact_rules_.memory_bytes() +
                        ranges_.memory_bytes();
  return absl::OkStatus();
}

absl::Status Segment::LoadSide(Side side, std::string filter,
                               std::string shapes) {
  PatternTable& patterns = patterns_[static_cast<int>(side)];
  URLSIEVE_ASSIGN(patterns,
                  PatternTable::Parse(pattern_bytes_, catalog_, side));
  info_.memory_bytes += patterns.memory_bytes();

  if (side == Side::kAllow && shapes.empty()) return absl::OkStatus();
  URLSIEVE_ASSIGN(KeySet keys,
                  KeySet::Parse(std::move(filter), std::move(shapes)));
  if (side == Side::kAllow && keys.empty()) return absl::OkStatus();
  keys.has_patterns =
      std::ranges::any_of(catalog_.attributes, [side](const auto& attributes) {
        return attributes.terms.side() == side &&
               attributes.terms.form == rule::Form::kSitePattern;
      });
  keys_[static_cast<int>(side)] = std::move(keys);
  return absl::OkStatus();
}

ListingStream Segment::Listings(absl::Status& status) const {
  for (size_t i = 0; i < ranges_.size(); ++i) {
    rule::ListingView listing = ranges_.ListingAt(i);
    for (const uint32_t feed : ranges_.AttributesAt(i).feeds) {
      listing.feed = feed;
      co_yield listing;
    }
  }
  for (const PatternTable& table : patterns_) {
    for (auto [listing, attributes] : table.entries()) {
      for (const uint32_t feed : attributes->feeds) {
        listing.feed = feed;
        co_yield listing;
      }
    }
  }
  std::string buffer;
  for (const Record& record : exact_rules_.Records(status)) {
    rule::ListingView listing;
    if (!ReadListing(record, buffer, listing)) {
      status = Damaged("exact rules");
      co_return;
    }
    for (const uint32_t feed : record.attributes->feeds) {
      listing.feed = feed;
      co_yield listing;
    }
  }
}

}  // namespace urlsieve::db
