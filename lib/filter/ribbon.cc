#include "filter/ribbon.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cassert>
#include <cmath>
#include <utility>

#include "base/bytes.h"
#include "filter/envelope.h"

namespace urlsieve {
namespace filter_internal {

uint64_t HashKey(std::string_view key) {
  return XXH3_64bits(key.data(), key.size());
}

RibbonLayer RibbonLayer::Next(uint64_t blocks) const {
  return {first_slot + slots, slots == 0 ? 0 : first_bucket + buckets(),
          blocks * kBlockSlots};
}

uint64_t RibbonLayout::blocks() const {
  if (layers.empty()) return 0;
  return (layers.back().first_slot + layers.back().slots) / kBlockSlots;
}

double RibbonLayout::ErrorWith(uint64_t words) const {
  const Columns columns(blocks(), words);
  double error = 0;
  double arriving = 1;  // The share of keys that reach a layer.
  for (const RibbonLayer& layer : layers) {
    const double share_per_start = arriving / layer.starts();
    uint64_t bumped = layer.starts();
    for (uint64_t slot = 0; slot < layer.starts(); slot += kBlockSlots) {
      const uint64_t bucket = slot / kBucketSlots;
      const uint64_t end = std::min(slot + kBlockSlots, layer.starts());
      const uint64_t kept =
          end - std::clamp(bucket * kBucketSlots + BumpedSlots(layer, bucket),
                           slot, end);
      const uint64_t block = (layer.first_slot + slot) / kBlockSlots;
      error += kept * share_per_start / (uint64_t{1} << columns.CountIn(block));
      bumped -= kept;
    }
    arriving = bumped * share_per_start;
  }
  return error + arriving;
}

Ribbon::Ribbon(RibbonLayout layout, uint64_t words, std::string storage,
               size_t offset)
    : layout_(std::move(layout)),
      words_(words),
      columns_(layout_.blocks(), words),
      storage_(std::move(storage)),
      offset_(offset) {
  storage_.resize(std::max(storage_.size(), offset + words * 8 + kRibbonSlack));
}

absl::StatusOr<Ribbon> Ribbon::Adopt(std::string&& file,
                                     std::string_view body) {
  ByteReader reader(body);
  RibbonLayout layout;
  layout.keys = reader.Fixed<uint64_t>();
  const auto words = reader.Fixed<uint64_t>();
  const auto layers = reader.Fixed<uint64_t>();
  if (layers > kMaxLayers) return MalformedFilter();
  RibbonLayer layer;
  while (layout.layers.size() < layers) {
    const auto blocks = reader.Fixed<uint64_t>();
    if (blocks == 0 || blocks > body.size() * kBucketSlots) {
      return MalformedFilter();
    }
    layer = layer.Next(blocks);
    layout.layers.push_back(layer);
  }
  if (words > layout.blocks() * kMaxColumns) return MalformedFilter();
  const std::string_view solution = reader.Bytes(words * 8);
  layout.thresholds = reader.Bytes(layer.Next(0).first_bucket);
  if (!reader.ok() || !reader.rest().empty()) return MalformedFilter();
  const size_t offset = solution.data() - file.data();
  return Ribbon(std::move(layout), words, std::move(file), offset);
}

void Ribbon::AppendTo(std::string& out) const {
  AppendFixed(layout_.keys, out);
  AppendFixed(words_, out);
  AppendFixed<uint64_t>(layout_.layers.size(), out);
  for (const RibbonLayer& layer : layout_.layers) {
    AppendFixed(layer.slots / kBlockSlots, out);
  }
  out.append(solution(), words_ * 8);
  out += layout_.thresholds;
}

inline RibbonProbe Ribbon::Locate(std::string_view key) const {
  uint64_t hash = HashKey(key);
  for (const RibbonLayer& layer : layout_.layers) {
    const uint64_t start = layer.StartOf(hash);
    if (start % kBucketSlots >=
        layout_.BumpedSlots(layer, start / kBucketSlots)) {
      const uint64_t slot = layer.first_slot + start;
      const uint64_t block = slot / kBlockSlots;
      const uint64_t shift = slot % kBlockSlots;
      const Equation equation(hash);
      return {solution() + columns_.FirstWordOf(block) * 8,
              equation.coefficients << shift,
              equation.coefficients >> 1 >> (63 - shift), equation.fingerprint,
              static_cast<uint32_t>(columns_.CountIn(block))};
    }
    hash = NextLayerHash(hash);
  }
  return {solution(), 0, 0, 0, 0};
}

bool Ribbon::MayContain(std::string_view key) const {
  const RibbonProbe probe = Locate(key);
  bool answer = false;
  TestRibbonProbes({&probe, 1}, &answer);
  return answer;
}

void Ribbon::MayContainBatch(std::span<const std::string_view> keys,
                             std::span<bool> answers) const {
  assert(answers.size() >= keys.size());
  constexpr size_t kInFlight = 64;
  RibbonProbe probes[kInFlight];
  for (size_t done = 0; done < keys.size(); done += kInFlight) {
    const size_t count = std::min(kInFlight, keys.size() - done);
    for (size_t i = 0; i < count; ++i) {
      probes[i] = Locate(keys[done + i]);
      __builtin_prefetch(probes[i].block);
    }
    TestRibbonProbes({probes, count}, &answers[done]);
  }
}

FilterInfo Ribbon::info() const {
  const double slots = layout_.blocks() * kBlockSlots;
  return {.kind = FilterKind::kRibbon,
          .bits = bits(),
          .keys = layout_.keys,
          .capacity = layout_.keys,
          .hashes = 1,
          .fill = layout_.keys < slots ? layout_.keys / slots : 1,
          .expected_error = layout_.ErrorWith(words_)};
}

}  // namespace filter_internal

RibbonFilter::RibbonFilter(filter_internal::Ribbon ribbon)
    : ribbon_(std::make_unique<filter_internal::Ribbon>(std::move(ribbon))) {}
RibbonFilter::RibbonFilter(RibbonFilter&&) noexcept = default;
RibbonFilter& RibbonFilter::operator=(RibbonFilter&&) noexcept = default;
RibbonFilter::~RibbonFilter() = default;

bool RibbonFilter::MayContain(std::string_view key) const {
  return ribbon_->MayContain(key);
}

void RibbonFilter::MayContainBatch(std::span<const std::string_view> keys,
                                   std::span<bool> answers) const {
  ribbon_->MayContainBatch(keys, answers);
}

uint64_t RibbonFilter::bits() const { return ribbon_->bits(); }

FilterInfo RibbonFilter::info() const { return ribbon_->info(); }

std::string RibbonFilter::Serialize() const {
  std::string bytes =
      filter_internal::BeginEnvelope(FilterKind::kRibbon, bits());
  ribbon_->AppendTo(bytes);
  return filter_internal::SealEnvelope(std::move(bytes));
}

}  // namespace urlsieve
