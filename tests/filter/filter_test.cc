#include "urlsieve/filter.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <valarray>

#include "filter/envelope.h"
#include "support/files.h"
#include "support/status.h"
#include "support/vector_targets.h"

namespace urlsieve::testing {
namespace {

using Keys = std::span<const std::string_view>;
using ::testing::HasSubstr;

// The numbers from `first` on, as text.
class Numbers {
 public:
  Numbers(size_t first, size_t count) {
    text_.reserve(count * std::to_string(first + count).size());
    keys_.reserve(count);
    for (size_t i = first; i < first + count; ++i) {
      const size_t start = text_.size();
      text_ += std::to_string(i);
      keys_.push_back(std::string_view(text_).substr(start));
    }
  }
  Numbers(const Numbers&) = delete;

  Keys keys() const { return keys_; }

 private:
  std::string text_;
  std::vector<std::string_view> keys_;
};

size_t Passed(const Filter& filter, Keys keys) {
  std::valarray<bool> answers(keys.size());
  filter.MayContainBatch(keys, {std::begin(answers), keys.size()});
  return std::count(std::begin(answers), std::end(answers), true);
}

double MeasuredError(const Filter& filter) {
  static const Numbers absent(100'000'000, 1'000'000);
  return Passed(filter, absent.keys()) / 1e6;
}

template <typename Kind>
std::unique_ptr<Filter> Filled(absl::StatusOr<Kind> made, Keys keys) {
  auto filter = std::make_unique<Kind>(Must(std::move(made)));
  filter->AddBatch(keys);
  return filter;
}

std::unique_ptr<Filter> Build(FilterKind kind, Keys keys, double error = 0.01,
                              uint64_t capacity = 0) {
  capacity = std::max<uint64_t>({capacity, keys.size(), 1});
  if (kind == FilterKind::kClassic) {
    return Filled(ClassicFilter::WithCapacity(capacity, error), keys);
  }
  if (kind == FilterKind::kSliced) {
    return Filled(SlicedFilter::WithCapacity(capacity, error), keys);
  }
  if (kind == FilterKind::kScalable) {
    return Filled(ScalableFilter::Create({.error = error}), keys);
  }
  return std::make_unique<RibbonFilter>(
      Must(RibbonFilter::WithError(keys, error)));
}

std::unique_ptr<Filter> Reloaded(const Filter& filter) {
  return Must(Filter::Deserialize(filter.Serialize()));
}

class EachKindTest : public ::testing::TestWithParam<FilterKind> {};

TEST_P(EachKindTest, MissesNoKeyAndAnswersAlikeOnceLoaded) {
  for (const size_t count : {0, 1, 2, 55, 56, 64, 100, 255, 256, 257, 20'000}) {
    const Numbers numbers(0, count + 1000);
    const auto filter = Build(GetParam(), numbers.keys().first(count));
    const auto loaded = Reloaded(*filter);
    EXPECT_EQ(Passed(*filter, numbers.keys().first(count)), count);
    EXPECT_EQ(loaded->info().kind, GetParam());
    EXPECT_EQ(loaded->Serialize(), filter->Serialize());
    std::valarray<bool> answers(count + 1000);
    filter->MayContainBatch(numbers.keys(),
                            {std::begin(answers), answers.size()});
    for (size_t i = 0; i < answers.size(); ++i) {
      ASSERT_EQ(loaded->MayContain(numbers.keys()[i]), answers[i]) << count;
    }
  }
}

// The full count is for the long run, the one with real data.
TEST_P(EachKindTest, MissesNoneOfMillions) {
  const Numbers numbers(0, HasTestData() ? 10'000'000 : 1'000'000);
  const auto loaded = Reloaded(*Build(GetParam(), numbers.keys(), 0.1));
  EXPECT_EQ(Passed(*loaded, numbers.keys()), numbers.keys().size());
}

TEST_P(EachKindTest, ReportsTheErrorRateThatItHas) {
  const Numbers numbers(0, 102'300);
  for (const double error : {0.2, 0.01}) {
    const auto filter = Build(GetParam(), numbers.keys(), error);
    const FilterInfo info = filter->info();
    EXPECT_NEAR(MeasuredError(*filter) / info.expected_error, 1, 0.05);
    EXPECT_LT(info.expected_error, error * 1.05);
    EXPECT_FALSE(info.over_capacity);
  }
}

TEST_P(EachKindTest, RefusesEveryFlippedBitAndTruncation) {
  const std::string bytes =
      Build(GetParam(), Numbers(0, 150).keys())->Serialize();
  for (size_t bit = 0; bit < bytes.size() * 8; ++bit) {
    std::string flipped = bytes;
    flipped[bit / 8] ^= 1 << bit % 8;
    ASSERT_FALSE(Filter::Deserialize(flipped).ok()) << bit;
  }
  for (size_t size = 1; size < bytes.size(); ++size) {
    ASSERT_THAT(ErrorOf(Filter::Deserialize(bytes.substr(0, size))),
                HasSubstr("truncated"));
  }
}

TEST_P(EachKindTest, RefusesOrSurvivesAnyFieldUnderARightChecksum) {
  const Numbers numbers(0, 300);
  const std::string bytes = Build(GetParam(), numbers.keys())->Serialize();
  int refused = 0;
  for (size_t at = filter_internal::kHeaderBytes; at < 112; at += 8) {
    for (const uint64_t value :
         {0UL, 1UL, 65UL, 1UL << 26, 1UL << 32, 1UL << 61, ~0UL}) {
      std::string forged = bytes.substr(0, bytes.size() - 8);
      std::memcpy(&forged[at], &value, sizeof value);
      const auto filter =
          Filter::Deserialize(filter_internal::SealEnvelope(forged));
      refused += !filter.ok();
      if (!filter.ok()) continue;
      EXPECT_LE((*filter)->info().expected_error, 1);
      if (auto* open = dynamic_cast<BloomFilter*>(filter->get())) {
        open->AddBatch(Numbers(0, 1000).keys());
        EXPECT_LT(open->bits(), 100'000U);
        EXPECT_EQ(Passed(*open, numbers.keys()), 300U);
      }
    }
  }
  EXPECT_GT(refused, 10);
}

// Each was made with `urlsieve bloom build corpus/presentfile.txt --kind KIND`.
TEST_P(EachKindTest, OpensFormatVersion1) {
  const std::string path =
      SourcePath("corpus/format-v1/" + std::string(FilterKindName(GetParam())) +
                 ".filter");
  const auto filter = Must(Filter::Load(path));
  const Numbers present(0, 1000);
  EXPECT_EQ(Passed(*filter, present.keys()), 1000U);
  constexpr size_t kFalsePositives[] = {16, 12, 7, 15};
  EXPECT_EQ(Passed(*filter, Numbers(1000, 2000).keys()),
            kFalsePositives[static_cast<int>(GetParam()) - 1]);
  EXPECT_TRUE(Build(GetParam(), present.keys())->Serialize() == ReadFile(path));
}

INSTANTIATE_TEST_SUITE_P(
    Filter, EachKindTest,
    ::testing::Values(FilterKind::kClassic, FilterKind::kSliced,
                      FilterKind::kScalable, FilterKind::kRibbon),
    [](const auto& kind) { return std::string(FilterKindName(kind.param)); });

TEST(BloomFilterTest, FollowsItsFormulaAtCapacity) {
  const Numbers numbers(0, 100'000);
  for (const FilterKind kind : {FilterKind::kClassic, FilterKind::kSliced}) {
    const auto filter = Build(kind, numbers.keys());
    EXPECT_NEAR(filter->bits(), 958'506, 6);
    EXPECT_EQ(filter->info().hashes, 7);
    const double formula = std::pow(1 - std::exp(-7e5 / filter->bits()), 7);
    EXPECT_NEAR(filter->info().fill, 0.518, 0.002);
    EXPECT_NEAR(MeasuredError(*filter) / formula, 1, 0.05);
  }
  // Two full stages, with 0.1 * (1 - r) and 0.1 * (1 - r) * r.
  const auto scalable = Filled(
      ScalableFilter::Create({.initial_capacity = 100'000, .error = 0.1}),
      Numbers(0, 304'000).keys());
  EXPECT_NEAR(MeasuredError(*scalable) / (1 - 0.99 * 0.991), 1, 0.05);
}

TEST(BloomFilterTest, GoesOnTakingKeysOnceLoaded) {
  const Numbers numbers(0, 5000);
  for (const FilterKind kind :
       {FilterKind::kClassic, FilterKind::kSliced, FilterKind::kScalable}) {
    const auto filter =
        Reloaded(*Build(kind, numbers.keys().first(150), 0.01, 5000));
    for (const std::string_view key : numbers.keys().subspan(150)) {
      dynamic_cast<BloomFilter&>(*filter).Add(key);
    }
    EXPECT_TRUE(filter->Serialize() ==
                Build(kind, numbers.keys())->Serialize());
  }
}

TEST(BloomFilterTest, SaysWhenItIsPastItsCapacity) {
  ClassicFilter filter = Must(ClassicFilter::WithCapacity(1000, 0.01));
  for (int i = 0; i < 3; ++i) filter.AddBatch(Numbers(0, 900).keys());
  EXPECT_FALSE(filter.info().over_capacity);
  filter.AddBatch(Numbers(900, 101).keys());
  EXPECT_TRUE(Reloaded(filter)->info().over_capacity);
}

TEST(ClassicFilterTest, TakesTheCallersHashFunctions) {
  const ClassicFilter::HashFunction length = &std::string_view::size;
  const ClassicFilter::HashFunction initial = &std::string_view::front;
  ClassicFilter filter =
      Must(ClassicFilter::WithHashFunctions(100, {length, initial}));
  filter.Add("apple");
  const std::string bytes = filter.Serialize();
  const ClassicFilter loaded = Must(
      ClassicFilter::DeserializeWithHashFunctions(bytes, {length, initial}));
  const std::string_view keys[] = {"apple", "angle", "maple", "ape"};
  EXPECT_EQ(Passed(loaded, Keys(keys).first(2)), 2U);
  EXPECT_EQ(Passed(loaded, Keys(keys).last(2)), 0U);
  EXPECT_THAT(ErrorOf(Filter::Deserialize(bytes)), HasSubstr("other hash"));
  EXPECT_THAT(ErrorOf(ClassicFilter::DeserializeWithHashFunctions(
                  bytes, {length, length})),
              HasSubstr("other hash"));
}

TEST(ClassicFilterTest, SizesABitFileForItsSevenHashes) {
  const TempDir folder;
  const Numbers numbers(0, 100'000);
  ClassicFilter filter = Must(ClassicFilter::ForBitFile(100'000, 0.2));
  filter.AddBatch(numbers.keys());
  ASSERT_OK(filter.SaveBitFile(folder.Path("bits")));
  const auto loaded = Must(ClassicFilter::LoadBitFile(folder.Path("bits")));
  EXPECT_EQ(Passed(loaded, numbers.keys()), 100'000U);
  EXPECT_NEAR(MeasuredError(loaded), 0.2, 0.01);
  EXPECT_NEAR(loaded.info().keys, 100'000, 1000);
}

TEST(ScalableFilterTest, StaysUnderItsErrorRateAtAMillionKeys) {
  const auto filter = Build(FilterKind::kScalable, Numbers(0, 1e6).keys());
  EXPECT_EQ(filter->info().stages, 14);
  EXPECT_LT(MeasuredError(*filter), 0.01);
}

TEST(ScalableFilterTest, StaysUnderItsErrorRateWhateverTheOptions) {
  const Numbers numbers(0, 5000);
  for (const uint64_t capacity : {1, 3, 100}) {
    for (const double growth : {1.25, 4.0}) {
      for (const double tightening : {1e-9, 0.5, 0.99}) {
        const auto filter =
            Filled(ScalableFilter::Create({capacity, 0.05, growth, tightening}),
                   numbers.keys());
        EXPECT_LE(filter->info().expected_error, 0.05);
        EXPECT_EQ(Passed(*filter, numbers.keys()), 5000U);
      }
    }
  }
}

TEST(ScalableFilterTest, GrowsSoonAfterItsInitialCapacity) {
  for (size_t first = 0; first < 10'000; first += 200) {
    ScalableFilter filter = Must(ScalableFilter::Create());
    filter.AddBatch(Numbers(first, 100).keys());
    EXPECT_EQ(filter.info().stages, 1);
    filter.AddBatch(Numbers(first, 130).keys());
    EXPECT_EQ(filter.info().stages, 2);
  }
}

TEST(ScalableFilterTest, SpendsNothingOnAKeyThatItHas) {
  ScalableFilter filter = Must(ScalableFilter::Create());
  filter.AddBatch(std::vector<std::string_view>(500, "again"));
  EXPECT_EQ(filter.info().keys, 1U);
  filter.AddBatch(Numbers(0, 1000).keys());
  const std::string before = filter.Serialize();
  filter.AddBatch(Numbers(0, 1000).keys());
  EXPECT_TRUE(filter.Serialize() == before);
}

TEST(RibbonFilterTest, KeepsToAnyBudget) {
  const Numbers numbers(0, 20'000);
  for (const uint64_t bits : {1, 700, 10'000, 30'000, 240'000, 5'000'000}) {
    const auto filter =
        Reloaded(Must(RibbonFilter::WithBits(numbers.keys(), bits)));
    EXPECT_LE(filter->bits(), bits);
    EXPECT_EQ(Passed(*filter, numbers.keys()), 20'000U);
    const double expected = filter->info().expected_error;
    EXPECT_NEAR(MeasuredError(*filter), expected, expected * 0.2 + 1e-6);
    EXPECT_LT(expected, 1.2 * std::exp2(-std::min(bits / 20'000.0, 32.0)));
  }
}

TEST(RibbonFilterTest, AnswersAlikeOnEveryVectorTarget) {
  const Numbers numbers(0, 50'000);
  const Keys listed = numbers.keys().first(1000);
  for (const uint64_t bits : {500, 5000, 8700, 10'000, 25'000, 40'000}) {
    const auto filter = Reloaded(Must(RibbonFilter::WithBits(listed, bits)));
    const size_t passed = Passed(*filter, numbers.keys());
    ForEachVectorTarget([&] {
      EXPECT_EQ(Passed(*filter, listed), 1000U);
      EXPECT_EQ(Passed(*filter, numbers.keys()), passed);
    });
  }
}

TEST(RibbonFilterTest, IgnoresOrderAndRepeats) {
  const Numbers numbers(0, 3000);
  std::vector<std::string_view> twice(numbers.keys().rbegin(),
                                      numbers.keys().rend());
  twice.insert(twice.end(), numbers.keys().begin(), numbers.keys().end());
  EXPECT_TRUE(Build(FilterKind::kRibbon, twice)->Serialize() ==
              Build(FilterKind::kRibbon, numbers.keys())->Serialize());
}

TEST(RealDataTest, RibbonHasAQuarterOfTheFalsePositives) {
  SKIP_WITHOUT_TEST_DATA();
  const auto lines = ReadLines(DataPath("large/domains-blocklist.txt.gz"));
  const std::vector<std::string_view> names(lines.begin(), lines.end());
  const Keys listed = Keys(names).first(999'200);
  const Keys others = Keys(names).subspan(999'200);
  const auto classic = Filled(ClassicFilter::WithBits(5'000'000), listed);
  const RibbonFilter ribbon = Must(RibbonFilter::WithBits(listed, 5'000'000));
  EXPECT_NEAR(1.0 * Passed(*classic, others) / others.size(), 0.1375, 0.002);
  EXPECT_LT(1.0 * Passed(ribbon, others) / others.size(), 0.033);
}

TEST(FilterErrorTest, NamesTheCause) {
  const TempDir folder;
  std::string newer = Build(FilterKind::kClassic, {})->Serialize();
  std::string flipped = newer;
  newer[8] = 2;
  flipped[64] = 1;
  const auto load = [&](const std::string& bytes) {
    return ErrorOf(Filter::Load(folder.Write("f", bytes)));
  };
  const std::pair<std::string, std::string> cases[] = {
      {ErrorOf(ClassicFilter::WithBits(0)), "from 1 to 2147483648 bits, not 0"},
      {ErrorOf(SlicedFilter::WithBits(kMaxFilterBits + 1)), "not 2147483649"},
      {ErrorOf(RibbonFilter::WithBits({}, 0)), "bits, not 0"},
      {ErrorOf(ClassicFilter::WithBits(8, 65)), "1 to 64 hashes, not 65"},
      {ErrorOf(ClassicFilter::WithHashFunctions(8, {})), "hashes, not 0"},
      {ErrorOf(ClassicFilter::WithCapacity(0, 0.1)), "at least 1 key"},
      {ErrorOf(ClassicFilter::WithCapacity(~0UL, 0.1)), "than the limit of"},
      {ErrorOf(ClassicFilter::WithCapacity(1, 0)), "above 0 and below 1"},
      {ErrorOf(SlicedFilter::WithCapacity(1, 1)), "above 0 and below 1"},
      {ErrorOf(RibbonFilter::WithError({}, NAN)), "above 0 and below 1"},
      {ErrorOf(RibbonFilter::WithError({}, 1e-12)), "its limit is 2.3"},
      {ErrorOf(ScalableFilter::Create({.error = -1})), "below 1, not -1"},
      {ErrorOf(ScalableFilter::Create({.growth = 1})), "growth must be"},
      {ErrorOf(ScalableFilter::Create({.tightening = 1})), "tightening must"},
      {ErrorOf(Must(ClassicFilter::WithBits(9)).SaveBitFile(folder.Path("b"))),
       "multiple of 8"},
      {ErrorOf(ClassicFilter::LoadBitFile(folder.Write("b", ""))),
       "/b: the bit file is empty"},
      {ErrorOf(ClassicFilter::LoadBitFile(folder.Write("b", flipped))),
       "/b: not a bit file"},
      {ErrorOf(Filter::Load(folder.Path("none"))), "/none: No such file"},
      {load(""), "/f: empty"},
      {load("one\ntwo\n"), "/f: not a saved urlsieve filter"},
      {load(newer), "/f: the filter has format version 2"},
      {load(flipped), "/f: the filter is damaged: its checksum"},
      {load(flipped + "x"), "/f: the filter is damaged: it has"},
  };
  for (const auto& [message, part] : cases) {
    EXPECT_THAT(message, HasSubstr(part));
  }
}

}  // namespace
}  // namespace urlsieve::testing
