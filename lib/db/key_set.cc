#include "db/key_set.h"

#include <algorithm>
#include <cstring>

#include "base/bytes.h"
#include "base/status.h"
#include "db/header.h"
#include "rule/rule.h"
#include "url/percent.h"
#include "url/quick_check.h"

namespace urlsieve::db {
namespace {

constexpr uint64_t kBitsPerKey = 12;
constexpr size_t kBitsPerMark = 12;

}  // namespace

absl::StatusOr<KeySet> KeySet::Parse(std::string filter,
                                     std::string_view shapes) {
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
  std::vector<uint64_t> words(in.rest().size() / sizeof(uint64_t));
  if (words.empty()) return Damaged("key shapes");
  std::memcpy(words.data(), in.rest().data(), words.size() * sizeof(uint64_t));

  URLSIEVE_ASSIGN(auto loaded, Filter::Deserialize(std::move(filter)));
  return KeySet{std::move(loaded), HostMap(std::move(words)),
                std::move(top_level), bits, longest_key};
}

KeySetBuilder::KeySetBuilder(size_t most_rules) {
  // Room that is never touched costs nothing, and growing would copy.
  keys_.reserve(most_rules);
  marks_.reserve(most_rules);
}

void KeySetBuilder::Add(std::string_view text, bool is_anchor) {
  longest_key_ = std::max(longest_key_, text.size());
  // Most rules are a site's name, where lookups start, so they need no mark.
  if (const url::QuickHost quick = url::FindQuickHost(text);
      quick.end == text.size() && (quick.dots & (quick.dots - 1)) == 0) {
    keys_.push_back(text);
    return;
  }
  const std::string_view host = rule::HostOf(text);
  const bool has_path = host.size() < text.size();
  const HostHash hash = MarkWayTo(host, marks_);
  if (has_path) marks_.push_back(hash.paths_mark());
  if (has_path && is_anchor) {
    marks_.push_back(hash.anchors_mark());
    marks_.push_back(hash.anchor_mark(text.size()));
  } else if (has_path || host.size() > kLongestPlainName) {
    marks_.push_back(hash.size_mark(text.size()));
    if (const size_t query = text.find('?', host.size()); query != text.npos) {
      marks_.push_back(hash.query_mark(query - host.size()));
    }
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
  out += AsBytes(HostMap(marks_, kBitsPerMark).words());
  return out;
}

}  // namespace urlsieve::db
