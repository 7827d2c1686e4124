#include "filter/bloom_series.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "base/bytes.h"
#include "base/status.h"
#include "filter/envelope.h"
#include "filter/sizing.h"

namespace urlsieve {
namespace filter_internal {
namespace {

constexpr size_t kKeysAtOnce = 256;

absl::Status Check(const ScalableOptions& options) {
  // Slower growth makes so many stages that queries crawl.
  constexpr double kLeastGrowth = 1.25;
  constexpr double kMostGrowth = 16;
  if (!(options.growth >= kLeastGrowth && options.growth <= kMostGrowth)) {
    return absl::InvalidArgumentError(Concat("the growth must be from ",
                                             kLeastGrowth, " to ", kMostGrowth,
                                             ", not ", options.growth));
  }
  if (!(options.tightening > 0 && options.tightening < 1)) {
    return absl::InvalidArgumentError(
        Concat("the tightening must be above 0 and below 1, not ",
               options.tightening));
  }
  return SizeByCapacity(options.initial_capacity, options.error).status();
}

}  // namespace

absl::StatusOr<BloomSeries> BloomSeries::Create(
    const ScalableOptions& options) {
  URLSIEVE_TRY(Check(options));
  BloomSeries series(options);
  series.AddStage();
  return series;
}

absl::StatusOr<BloomSeries> BloomSeries::Read(std::string_view body) {
  ByteReader reader(body);
  BloomSeries series({.initial_capacity = reader.Fixed<uint64_t>(),
                      .error = reader.Fixed<double>(),
                      .growth = reader.Fixed<double>(),
                      .tightening = reader.Fixed<double>()});
  if (!Check(series.options_).ok()) return MalformedFilter();
  do {
    URLSIEVE_ASSIGN(BloomTable stage,
                    BloomTable::Read(FilterKind::kSliced, reader));
    // Or a small file could make the next stage huge. Rounding may vary by CPU.
    if (stage.size().bits < series.SizeOfNextStage().bits / 2) {
      return MalformedFilter();
    }
    series.stages_.push_back(std::move(stage));
  } while (!reader.rest().empty());
  return series;
}

void BloomSeries::AppendTo(std::string& out) const {
  AppendFixed(options_.initial_capacity, out);
  AppendFixed(options_.error, out);
  AppendFixed(options_.growth, out);
  AppendFixed(options_.tightening, out);
  for (const BloomTable& stage : stages_) stage.AppendTo(out);
}

bool BloomSeries::InStagesFrom(size_t first, std::string_view key) const {
  // The later stages hold most of the keys.
  for (size_t i = stages_.size(); i-- > first;) {
    if (stages_[i].MayContain(key)) return true;
  }
  return false;
}

void BloomSeries::MayContainBatch(std::span<const std::string_view> keys,
                                  std::span<bool> answers) const {
  assert(answers.size() >= keys.size());
  std::fill_n(answers.begin(), keys.size(), false);
  bool in_stage[kKeysAtOnce];
  for (size_t done = 0; done < keys.size(); done += kKeysAtOnce) {
    const size_t count = std::min(kKeysAtOnce, keys.size() - done);
    for (const BloomTable& stage : stages_) {
      stage.MayContainBatch(keys.subspan(done, count), in_stage);
      for (size_t i = 0; i < count; ++i) answers[done + i] |= in_stage[i];
    }
  }
}

void BloomSeries::AddBatch(std::span<const std::string_view> keys) {
  bool known[kKeysAtOnce];
  for (size_t done = 0; done < keys.size(); done += kKeysAtOnce) {
    const auto some =
        keys.subspan(done, std::min(kKeysAtOnce, keys.size() - done));
    MayContainBatch(some, known);
    // Those answers stand, but for the stages that change from here on.
    const size_t first_open = stages_.size() - 1;
    for (size_t i = 0; i < some.size(); ++i) {
      if (known[i] || InStagesFrom(first_open, some[i])) continue;
      if (room_ == 0) room_ = CountRoom();
      if (room_ == 0) AddStage();
      stages_.back().AddBatch(some.subspan(i, 1));
      --room_;
    }
  }
}

double BloomSeries::ErrorOfStage(size_t stage) const {
  return options_.error * (1 - options_.tightening) *
         std::pow(options_.tightening, stage);
}

BloomSize BloomSeries::SizeOfNextStage() const {
  const size_t stage = stages_.size();
  return SizeOfStage(
      options_.initial_capacity * std::pow(options_.growth, stage),
      ErrorOfStage(stage));
}

void BloomSeries::AddStage() {
  const BloomSize size = SizeOfNextStage();
  stages_.emplace_back(FilterKind::kSliced, size, BitArray(size.bits), 0);
  room_ = 1;
}

uint64_t BloomSeries::CountRoom() const {
  const BloomTable& stage = stages_.back();
  const uint64_t most_ones =
      stage.size().bits *
      FillForError(stage.size().hashes, ErrorOfStage(stages_.size() - 1));
  return (most_ones - std::min(most_ones, stage.array().Count())) /
         stage.size().hashes;
}

uint64_t BloomSeries::bits() const {
  uint64_t bits = 0;
  for (const BloomTable& stage : stages_) bits += stage.size().bits;
  return bits;
}

FilterInfo BloomSeries::info() const {
  FilterInfo total{.kind = FilterKind::kScalable,
                   .bits = bits(),
                   .stages = static_cast<int>(stages_.size())};
  for (const BloomTable& stage : stages_) {
    const FilterInfo info = stage.info();
    total.keys += info.keys;
    total.capacity += info.capacity;
    total.hashes = std::max(total.hashes, info.hashes);
    total.fill += info.fill * info.bits / total.bits;
    total.expected_error += (1 - total.expected_error) * info.expected_error;
  }
  return total;
}

}  // namespace filter_internal

using filter_internal::BloomSeries;

absl::StatusOr<ScalableFilter> ScalableFilter::Create(
    const ScalableOptions& options) {
  URLSIEVE_ASSIGN(BloomSeries series, BloomSeries::Create(options));
  return ScalableFilter(std::move(series));
}

ScalableFilter::ScalableFilter(BloomSeries series)
    : series_(std::make_unique<BloomSeries>(std::move(series))) {}
ScalableFilter::ScalableFilter(ScalableFilter&&) noexcept = default;
ScalableFilter& ScalableFilter::operator=(ScalableFilter&&) noexcept = default;
ScalableFilter::~ScalableFilter() = default;

bool ScalableFilter::MayContain(std::string_view key) const {
  return series_->MayContain(key);
}

void ScalableFilter::MayContainBatch(std::span<const std::string_view> keys,
                                     std::span<bool> answers) const {
  series_->MayContainBatch(keys, answers);
}

void ScalableFilter::AddBatch(std::span<const std::string_view> keys) {
  series_->AddBatch(keys);
}

uint64_t ScalableFilter::bits() const { return series_->bits(); }

FilterInfo ScalableFilter::info() const { return series_->info(); }

std::string ScalableFilter::Serialize() const {
  std::string bytes =
      filter_internal::BeginEnvelope(FilterKind::kScalable, bits());
  series_->AppendTo(bytes);
  return filter_internal::SealEnvelope(std::move(bytes));
}

}  // namespace urlsieve
