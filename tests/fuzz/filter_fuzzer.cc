// The filter loader, behind a right header and checksum. The first byte picks
// the kind, and the rest is the body, or else a patch to a real filter's body.
#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "filter/envelope.h"
#include "require.h"
#include "urlsieve/filter.h"

namespace urlsieve {
namespace {

using filter_internal::kHeaderBytes;
using testing::Require;

constexpr size_t kKeys = 40;
constexpr size_t kRealKeys = 300;  // Enough for several stages and layers.

std::vector<std::string_view> KeysFrom(std::string_view text, size_t count) {
  std::vector<std::string_view> keys;
  keys.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    keys.push_back(text.substr(i * 7 % text.size(), i * 3 % 71));
  }
  return keys;
}

std::array<std::string, 4> RealFilters() {
  std::string text;
  for (size_t i = 0; i < kRealKeys; ++i) text += std::to_string(i * i);
  const auto keys = KeysFrom(text, kRealKeys);
  const auto filled = [&](auto filter) {
    filter->AddBatch(keys);
    return filter->Serialize();
  };
  return {filled(ClassicFilter::WithCapacity(kRealKeys, 0.1)),
          filled(SlicedFilter::WithCapacity(kRealKeys, 0.1)),
          filled(ScalableFilter::Create()),
          RibbonFilter::WithError(keys, 0.1)->Serialize()};
}

std::string Forge(std::string_view input) {
  static const std::array<std::string, 4> kReal = RealFilters();
  const uint8_t choice = input[0];
  std::string bytes = kReal[choice % 4];
  input.remove_prefix(1);
  if (choice & 4) {
    bytes.replace(kHeaderBytes, bytes.npos, input);
  } else {
    bytes.resize(bytes.size() - sizeof(uint64_t));
    for (; input.size() >= 2; input.remove_prefix(2)) {
      const size_t at = kHeaderBytes + static_cast<uint8_t>(input[0]);
      bytes[at % bytes.size()] = input[1];
    }
  }
  return filter_internal::SealEnvelope(bytes);
}

std::array<bool, kKeys> Answers(const Filter& filter,
                                std::span<const std::string_view> keys) {
  std::array<bool, kKeys> answers;
  filter.MayContainBatch(keys, answers);
  for (size_t i = 0; i < kKeys; ++i) {
    Require(answers[i] == filter.MayContain(keys[i]));
  }
  return answers;
}

void Fuzz(std::string_view input) {
  const auto keys = KeysFrom(input, kKeys);
  const auto ribbon = RibbonFilter::WithBits(keys, 1 + input.size() * 16);
  Require(std::ranges::all_of(Answers(*ribbon, keys), std::identity()));

  const std::string bytes = Forge(input);
  const auto filter = Filter::Deserialize(bytes);
  if (!filter.ok()) return;
  Require((*filter)->Serialize() == bytes);
  const FilterInfo info = (*filter)->info();
  Require(info.expected_error >= 0 && info.expected_error < 1.000001);
  Answers(**filter, keys);
  if (auto* bloom = dynamic_cast<BloomFilter*>(filter->get())) {
    bloom->AddBatch(keys);
    const auto again = Filter::Deserialize(bloom->Serialize());
    Require(again.ok() &&
            std::ranges::all_of(Answers(**again, keys), std::identity()));
  }
}

}  // namespace
}  // namespace urlsieve

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size > 0) urlsieve::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
