#include "db/key_set.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/status.h"
#include "db/header.h"
#include "rule/rule.h"
#include "url/percent.h"
#include "url/quick_check.h"

namespace urlsieve::db {
namespace {

constexpr uint64_t kBitsPerKey = 12;
constexpr size_t kBitsPerMark = 10;

}  // namespace

absl::StatusOr<KeySet> KeySet::Parse(std::string filter, std::string shapes) {
  ByteReader in(shapes);
  const size_t longest_key = in.Varint();
  TopLevelNames top_level;
  LabelSet bits;
  for (size_t left = in.Count(); left > 0; --left) {
    const std::string_view name = in.Sized();
    if (name.empty()) return Damaged("key shapes");
    bits.Add(name);
    top_level.emplace(name, in.Fixed<uint8_t>() != 0);
  }
  const size_t size = in.rest().size();
  if (size < sizeof(uint64_t)) return Damaged("key shapes");
  const Detail detail =
      size % sizeof(uint64_t) == 0 ? Detail::kPlain : Detail::kDetailed;
  shapes.erase(0, shapes.size() - size);

  URLSIEVE_ASSIGN(auto loaded, Filter::Deserialize(std::move(filter)));
  return KeySet{std::move(loaded), HostMap(std::move(shapes), detail),
                std::move(top_level), bits, longest_key};
}

KeySetBuilder::KeySetBuilder(size_t most_rules, Detail detail)
    : detail_(detail) {
  // Room that is never touched costs nothing, and growing would copy.
  keys_.reserve(most_rules);
  marks_.reserve(3 * most_rules);
}

void KeySetBuilder::Add(std::string_view text, bool is_anchor) {
  longest_key_ = std::max(longest_key_, text.size());
  const bool is_detailed = detail_ == Detail::kDetailed;
  // Most rules are a site's name, where lookups start.
  if (const url::QuickHost quick = url::FindQuickHost(text);
      quick.end == text.size() && (quick.dots & (quick.dots - 1)) == 0) {
    if (is_detailed) marks_.push_back(HostHash().Then(text).key_mark());
    keys_.push_back(text);
    return;
  }
  const rule::Parts parts = rule::Rule{text}.parts();
  const std::string_view host = parts.host;
  const bool has_path = host.size() < text.size();
  const HostHash hash = MarkWayTo(host, detail_, marks_);
  if (has_path) marks_.push_back(hash.paths_mark());
  if (has_path && is_anchor) {
    marks_.push_back(hash.anchors_mark());
    if (is_detailed) marks_.push_back(hash.second_anchors_mark());
    marks_.push_back(hash.anchor_mark(text.size()));
  } else if (has_path || host.size() > kLongestPlainName) {
    marks_.push_back(hash.size_mark(text.size()));
    if (parts.query) marks_.push_back(hash.query_mark(parts.path.size()));
  }
  if (is_detailed && !has_path) {
    marks_.push_back(hash.key_mark());
  } else if (is_detailed && !is_anchor) {
    marks_.push_back(hash.segment_mark(FirstSegment(parts.path)));
    marks_.push_back(hash.tail_mark(parts.path, parts.query.value_or("")));
  }
  if (rule::IsOneLabel(host)) {
    top_level_[std::string(host)] |= !has_path;
    if (!has_path) return;
  }
  if (has_path && url::HasUpperCase(text)) {
    url::FoldCase(folded_.emplace_back(text));
    text = folded_.back();
  }
  keys_.push_back(text);
}

absl::StatusOr<std::string> KeySetBuilder::BuildFilter(
    const FilterChoice& choice, uint64_t least_bits) const {
  const uint64_t bits = choice.bits != 0
                            ? choice.bits
                            : std::max(least_bits, keys_.size() * kBitsPerKey);
  if (choice.kind == FilterChoice::Kind::kRibbon) {
    URLSIEVE_ASSIGN(const auto ribbon, RibbonFilter::WithBits(keys_, bits));
    return ribbon.Serialize();
  }
  URLSIEVE_ASSIGN(auto bloom, ClassicFilter::WithBits(bits));
  bloom.AddBatch(keys_);
  return bloom.Serialize();
}

std::string KeySetBuilder::BuildShapes() const {
  std::string out;
  AppendVarint(longest_key_, out);
  AppendVarint(top_level_.size(), out);
  for (const auto& [name, is_key] : top_level_) {
    AppendSized(name, out);
    AppendFixed<uint8_t>(is_key ? 1 : 0, out);
  }
  out += HostMap(marks_, detail_, kBitsPerMark).words();
  if (detail_ == Detail::kDetailed) AppendFixed<uint8_t>(1, out);
  return out;
}

}  // namespace urlsieve::db
