// The ways to screen traffic. Each returns how many URLs it blocked.
#ifndef URLSIEVE_TOOLS_BENCHMARK_WAYS_H_
#define URLSIEVE_TOOLS_BENCHMARK_WAYS_H_

#include <algorithm>
#include <ranges>
#include <span>
#include <string_view>
#include <vector>

#include "table_peer.h"
#include "urlsieve/screener.h"

namespace urlsieve::bench {

using Urls = std::span<const std::string_view>;

inline size_t BlockedInBatches(const Screener& screener, Urls urls) {
  std::vector<Result> results(250);
  size_t blocked = 0;
  for (const Urls batch : urls | std::views::chunk(results.size())) {
    screener.CheckBatch(batch, results);
    blocked += std::ranges::count(std::span(results).first(batch.size()),
                                  Verdict::kBlocked, &Result::verdict);
  }
  return blocked;
}

inline size_t BlockedSingly(const Screener& screener, Urls urls) {
  return std::ranges::count_if(urls, [&](std::string_view url) {
    return screener.Check(url).verdict == Verdict::kBlocked;
  });
}

template <typename Parser>
size_t BlockedByPeer(TablePeer<Parser>& peer, Urls urls) {
  return std::ranges::count_if(
      urls, [&](std::string_view url) { return peer.Blocks(url); });
}

}  // namespace urlsieve::bench

#endif  // URLSIEVE_TOOLS_BENCHMARK_WAYS_H_
