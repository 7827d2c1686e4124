// The vector kernels against libmurmurhash, on every target that this CPU runs.
#include "filter/murmur_probes.h"

#include <gtest/gtest.h>
#include <murmurhash.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <vector>

#include "filter/bit_array.h"
#include "support/vector_targets.h"

namespace urlsieve::filter_internal {
namespace {

using Keys = std::vector<std::string_view>;

// Zeroed memory between two pages that fault when touched.
class Fenced {
 public:
  explicit Fenced(size_t size) : size_((size + page_ - 1) / page_ * page_) {
    start_ = static_cast<char*>(mmap(nullptr, size_ + 2 * page_, PROT_NONE,
                                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    EXPECT_EQ(mprotect(begin(), size_, PROT_READ | PROT_WRITE), 0);
  }
  Fenced(const Fenced&) = delete;
  ~Fenced() { munmap(start_, size_ + 2 * page_); }

  char* begin() const { return start_ + page_; }
  char* end() const { return begin() + size_; }

 private:
  size_t page_ = sysconf(_SC_PAGESIZE);
  size_t size_;
  char* start_;
};

struct Shape {
  int hashes;
  uint32_t modulus;
  bool sliced;
};

std::vector<uint64_t> ModelPositions(const Shape& shape, std::string_view key) {
  const int64_t modulus = shape.modulus;
  std::vector<uint64_t> positions;
  for (int i = 0; i < shape.hashes; ++i) {
    uint32_t hash = 0;
    lmmh_x86_32(key.data(), key.size(), 41 + i, &hash);
    positions.push_back((shape.sliced ? i * modulus : 0) +
                        (static_cast<int32_t>(hash) % modulus + modulus) %
                            modulus);
  }
  return positions;
}

bool ModelPasses(const Shape& shape, const char* array, std::string_view key) {
  return std::ranges::all_of(ModelPositions(shape, key), [&](uint64_t bit) {
    return (array[bit / 8] & (0x80 >> bit % 8)) != 0;
  });
}

class MurmurProbesTest : public ::testing::Test {
 protected:
  // Every length up to 200 against each fence, and many as short as hosts.
  MurmurProbesTest() {
    std::generate(text_.begin(), text_.end(), std::ref(random_));
    keys_ = {{}, {text_.begin(), text_.end()}};
    for (size_t size = 0; size <= 200; ++size) {
      keys_.emplace_back(text_.begin(), size);
      keys_.emplace_back(text_.end() - size, size);
    }
    std::ranges::shuffle(keys_, random_);
    while (keys_.size() < 1500) {
      keys_.emplace_back(text_.begin() + random_() % 4000, random_() % 34);
    }
  }

  // Cuts the keys into batches around each size where the code changes course.
  template <typename Visit>
  void InBatches(Visit visit) {
    constexpr size_t kSizes[] = {0, 1, 5, 6, 7, 8, 15, 16, 17, 255, 256, 600};
    for (std::span rest(keys_); !rest.empty();) {
      const size_t size = kSizes[random_() % std::size(kSizes)];
      const auto batch = rest.first(std::min(size, rest.size()));
      visit(Keys(batch.begin(), batch.end()));
      rest = rest.subspan(batch.size());
    }
  }

  std::mt19937 random_{7};
  Fenced text_{4096};
  Keys keys_;
};

constexpr Shape kShapes[] = {
    {7, 5'000'000, false}, {7, 1, false},     {1, 2, false},
    {2, 3, true},          {3, 65'536, true}, {4, 65'537, false},
    {5, 99'991, true},     {8, 70'001, true}, {9, 1'000'003, false},
    {17, 40'000, true},    {64, 9'999, true}};

uint64_t BytesOf(const Shape& shape) {
  return BitArray::PaddedBytes(shape.modulus *
                               (shape.sliced ? shape.hashes : 1));
}

TEST_F(MurmurProbesTest, SetsTheModelsBits) {
  testing::ForEachVectorTarget([&] {
    for (const Shape& shape : kShapes) {
      const Probes probes(shape.hashes, shape.modulus, shape.sliced);
      std::string actual(BytesOf(shape), '\0');
      std::string expected = actual;
      InBatches([&](const Keys& keys) {
        SetKeys(probes, actual.data(), keys);
        for (const std::string_view key : keys) {
          for (const uint64_t bit : ModelPositions(shape, key)) {
            expected[bit / 8] |= 0x80 >> bit % 8;
          }
        }
        ASSERT_TRUE(actual == expected) << shape.hashes << " " << shape.modulus;
      });
    }
  });
}

TEST_F(MurmurProbesTest, GivesTheModelsAnswers) {
  testing::ForEachVectorTarget([&] {
    for (const Shape& shape : kShapes) {
      const Probes probes(shape.hashes, shape.modulus, shape.sliced);
      const Fenced memory(BytesOf(shape));
      char* const array = memory.end() - BytesOf(shape);
      // So full that about a third of the keys pass, and each hash stops some.
      std::fill(array, memory.end(), '\xFF');
      for (uint64_t n = BytesOf(shape) * 8 / shape.hashes; n > 0; --n) {
        array[random_() % BytesOf(shape)] &= ~(1 << random_() % 8);
      }
      InBatches([&](const Keys& keys) {
        std::array<bool, 601> answers;
        answers.fill(true);
        TestKeys(probes, array, keys, answers.data());
        for (size_t i = 0; i < keys.size(); ++i) {
          const bool expected = ModelPasses(shape, array, keys[i]);
          ASSERT_EQ(answers[i], expected)
              << shape.hashes << " " << shape.modulus;
          ASSERT_EQ(TestKey(probes, array, keys[i]), expected);
        }
        ASSERT_TRUE(answers[keys.size()]);
      });
    }
  });
}

TEST_F(MurmurProbesTest, DividesExactlyUpToTheLargestSize) {
  testing::ForEachVectorTarget([&] {
    keys_.resize(200);
    for (const uint32_t modulus :
         {(1U << 30) + 1, 1'800'000'000U, (1U << 31) - 1, 1U << 31}) {
      const Probes probes(7, modulus, false);
      const Fenced array(BitArray::PaddedBytes(modulus));
      SetKeys(probes, array.begin(), keys_);
      for (const std::string_view key : keys_) {
        ASSERT_TRUE(ModelPasses({7, modulus, false}, array.begin(), key))
            << modulus;
        ASSERT_TRUE(TestKey(probes, array.begin(), key)) << modulus;
      }
    }
  });
}

}  // namespace
}  // namespace urlsieve::filter_internal
