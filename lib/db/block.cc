#include "db/block.h"

#include <algorithm>

#include "db/header.h"

namespace urlsieve::db {
namespace {

constexpr size_t kMaxEndings = 128;

// From the last dot on, or nothing.
std::string_view EndingOf(std::string_view text) {
  const size_t dot = text.rfind('.');
  return dot == text.npos || dot == 0 ? "" : text.substr(dot);
}

}  // namespace

bool VerifyBlock(std::string_view block, uint64_t salt) {
  if (block.size() < kChecksumBytes) return false;
  const size_t size = block.size() - kChecksumBytes;
  return LoadFixed<uint64_t>(&block[size]) ==
         (Checksum(block.substr(0, size)) ^ salt);
}

std::vector<std::string> ChooseEndings(
    std::span<const std::string_view> sample) {
  absl::flat_hash_map<std::string_view, int64_t> counts;
  for (const std::string_view text : sample) ++counts[EndingOf(text)];
  std::vector<std::pair<int64_t, std::string_view>> savings;
  for (const auto& [ending, count] : counts) {
    if (count > 1 && ending.size() > 1) {
      savings.emplace_back(count * (ending.size() - 1), ending);
    }
  }
  std::sort(savings.rbegin(), savings.rend());
  savings.resize(std::min(savings.size(), kMaxEndings));
  std::vector<std::string> endings;
  endings.reserve(savings.size());
  for (const auto& [saving, ending] : savings) endings.emplace_back(ending);
  return endings;
}

RecordEncoder::RecordEncoder(std::span<const std::string> endings) {
  for (size_t i = 0; i < endings.size(); ++i) codes_[endings[i]] = 0x80 + i;
}

void RecordEncoder::Append(std::string_view text, uint32_t tag,
                           std::string& out) {
  const auto code = codes_.find(EndingOf(text));
  const bool shortened = code != codes_.end();
  if (shortened) text.remove_suffix(code->first.size() - 1);
  AppendVarint(text.size() * 2 + (tag != tag_ ? 1 : 0), out);
  if (tag != tag_) AppendVarint(tag, out);
  tag_ = tag;
  out += text;
  if (shortened) out.back() = code->second;
}

std::string RecordCursor::Text() const {
  const auto [stem, ending] = Parts();
  return std::string(stem).append(ending);
}

}  // namespace urlsieve::db
