#include "db/block.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "db/header.h"

namespace urlsieve::db {
namespace {

constexpr size_t kMaxSuffixes = 128;

// From the last dot on, if that is in the last eight bytes; or else nothing.
std::string_view SuffixOf(std::string_view text) {
  if (text.size() <= 8) return {};
  const uint64_t dots =
      BytesEqualTo('.', LoadFixed<uint64_t>(&text[text.size() - 8]));
  return dots == 0 ? ""
                   : text.substr(text.size() - 1 - std::countl_zero(dots) / 8);
}

}  // namespace

bool VerifyBlock(std::string_view block, uint64_t salt) {
  if (block.size() < kChecksumBytes) return false;
  const size_t size = block.size() - kChecksumBytes;
  return LoadFixed<uint64_t>(&block[size]) ==
         (Checksum(block.substr(0, size)) ^ salt);
}

std::vector<std::string> ChooseSuffixes(
    std::span<const std::string_view> sample) {
  HashMap<std::string_view, int64_t> counts;
  for (const std::string_view text : sample) ++counts[SuffixOf(text)];
  std::vector<std::pair<int64_t, std::string_view>> savings;
  for (const auto& [suffix, count] : counts) {
    if (count > 1 && suffix.size() > 1) {
      savings.emplace_back(count * (suffix.size() - 1), suffix);
    }
  }
  std::sort(savings.rbegin(), savings.rend());
  savings.resize(std::min(savings.size(), kMaxSuffixes));
  std::vector<std::string> suffixes;
  suffixes.reserve(savings.size());
  for (const auto& [saving, suffix] : savings) suffixes.emplace_back(suffix);
  return suffixes;
}

RecordEncoder::RecordEncoder(std::span<const std::string> suffixes) {
  for (size_t i = 0; i < suffixes.size(); ++i) {
    uint64_t number = 0;
    std::memcpy(&number, suffixes[i].data(), suffixes[i].size());
    codes_[number] = 0x80 + i;
  }
}

void RecordEncoder::Append(std::string_view text, uint32_t attributes,
                           std::string_view extra, std::string& out) {
  if (std::exchange(text_, text) == text) text = {};
  const size_t suffix = SuffixOf(text).size();
  const auto code =
      suffix == 0 ? codes_.end()
                  : codes_.find(LoadFixed<uint64_t>(&text[text.size() - 8]) >>
                                (64 - 8 * suffix));
  const bool shortened = code != codes_.end();
  if (shortened) text.remove_suffix(suffix - 1);
  const bool changes = std::exchange(attributes_, attributes) != attributes;
  AppendVarint(text.size() * 2 + (changes ? 1 : 0), out);
  if (changes) AppendVarint(attributes, out);
  out += text;
  if (shortened) out.back() = code->second;
  if (!extra.empty()) AppendSized(extra, out);
}

}  // namespace urlsieve::db
