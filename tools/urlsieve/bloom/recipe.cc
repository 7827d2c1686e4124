#include "bloom/recipe.h"

#include <algorithm>
#include <climits>
#include <utility>

#include "string_list.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli {
namespace {

using enum FilterKind;

constexpr FilterKind kKinds[] = {kClassic, kSliced, kScalable, kRibbon};
constexpr uint64_t kDefaultBitFileBits = 5'000'000;

template <typename Base = BloomFilter, typename Kind>
absl::StatusOr<std::unique_ptr<Base>> Boxed(absl::StatusOr<Kind> filter) {
  if (!filter.ok()) return filter.status();
  return std::make_unique<Kind>(*std::move(filter));
}

}  // namespace

void Recipe::Declare(Options& options) {
  std::vector<std::string> names;
  for (const FilterKind kind : kKinds) names.emplace_back(FilterKindName(kind));
  options
      .Add("--kind", &kind_,
           "Default: classic, or scalable with --initial-capacity")
      .OneOf(names);
  const Option bits = options.Add("--bits", &bits_, "The filter's size");
  options.Add("--hashes", &hashes_, "With --bits: hashes a key (default 7)");
  options.Add("--capacity", &capacity_,
              "The keys to make room for (default " +
                  (default_capacity_ ? std::to_string(*default_capacity_)
                                     : "those given") +
                  ")");
  options.Add("--error", &error_, "The false-positive rate (default 0.01)")
      .ValueName("P")
      .Excludes(bits);
  options.Add("--initial-capacity", &initial_capacity_,
              "Scalable: the first stage's capacity (default 100)");
  options
      .Add("--growth", &growth_,
           "Scalable: a stage's capacity over the last one's (default 2)")
      .ValueName("S");
  options
      .Add("--tightening", &tightening_,
           "Scalable: a stage's error rate over the last one's (default 0.9)")
      .ValueName("R");
}

FilterKind Recipe::kind() const {
  for (const FilterKind kind : kKinds) {
    if (kind_ == FilterKindName(kind)) return kind;
  }
  return initial_capacity_ ? kScalable : kClassic;
}

absl::Status Recipe::CheckOptionsSuitKind() const {
  const bool scalable = kind() == kScalable;
  const bool fixed = kind() == kClassic || kind() == kSliced;
  const std::pair<std::string, bool> misplaced[] = {
      {"--bit-file", bit_file && kind() != kClassic},
      {"--bits", bits_ && scalable},
      {"--hashes", hashes_ && !fixed},
      {"--capacity", capacity_ && !fixed},
      {"--initial-capacity", initial_capacity_ && !scalable},
      {"--growth", growth_ && !scalable},
      {"--tightening", tightening_ && !scalable}};
  for (const auto& [option, is_misplaced] : misplaced) {
    if (!is_misplaced) continue;
    return absl::InvalidArgumentError(option + " does not apply to a " +
                                      std::string(FilterKindName(kind())) +
                                      " filter");
  }
  if (hashes_ && !bits_) {
    return absl::InvalidArgumentError("--hashes needs --bits");
  }
  if (capacity_ == 0U) {
    return absl::InvalidArgumentError("--capacity must be at least 1 key");
  }
  return absl::OkStatus();
}

std::optional<uint64_t> Recipe::FixedBits() const {
  if (bit_file && !bits_ && !capacity_ && !error_) return kDefaultBitFileBits;
  return bits_;
}

absl::StatusOr<std::unique_ptr<BloomFilter>> Recipe::MakeEmpty(
    uint64_t capacity) const {
  if (kind() == kScalable) {
    const ScalableOptions usual;
    return Boxed(ScalableFilter::Create(
        {initial_capacity_.value_or(usual.initial_capacity), error(),
         growth_.value_or(usual.growth),
         tightening_.value_or(usual.tightening)}));
  }
  const bool sliced = kind() == kSliced;
  if (const std::optional<uint64_t> bits = FixedBits()) {
    const int hashes =
        std::min<uint64_t>(hashes_.value_or(kBitFileHashes), INT_MAX);
    const uint64_t stated = capacity_.value_or(0);
    return sliced ? Boxed(SlicedFilter::WithBits(*bits, hashes, stated))
                  : Boxed(ClassicFilter::WithBits(*bits, hashes, stated));
  }
  if (bit_file) return Boxed(ClassicFilter::ForBitFile(capacity, error()));
  return sliced ? Boxed(SlicedFilter::WithCapacity(capacity, error()))
                : Boxed(ClassicFilter::WithCapacity(capacity, error()));
}

absl::StatusOr<std::unique_ptr<Filter>> Recipe::Build(
    const KeySource& source) const {
  URLSIEVE_TRY(CheckOptionsSuitKind());
  const std::optional<uint64_t> capacity =
      capacity_ ? capacity_ : default_capacity_;
  if (kind() != kRibbon && (kind() == kScalable || FixedBits() || capacity)) {
    URLSIEVE_ASSIGN(auto filter, MakeEmpty(capacity.value_or(0)));
    URLSIEVE_TRY(source([&](Keys keys) { filter->AddBatch(keys); }));
    return filter;
  }

  StringList all;
  URLSIEVE_TRY(source([&](Keys keys) { all.Append(keys); }));
  if (kind() == kRibbon) {
    return Boxed<Filter>(bits_ ? RibbonFilter::WithBits(all.views(), *bits_)
                               : RibbonFilter::WithError(all.views(), error()));
  }
  URLSIEVE_ASSIGN(auto filter,
                  MakeEmpty(std::max<uint64_t>(all.views().size(), 1)));
  filter->AddBatch(all.views());
  return filter;
}

}  // namespace urlsieve::cli
