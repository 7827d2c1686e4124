// The C API beside C++. The two take turns on short stretches of the traffic,
// so that a busy machine slows both alike. C/C++ is the ratio of their times.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <span>
#include <vector>

#include "urlsieve/c_api.h"
#include "urlsieve/screener.h"
#include "workloads.h"

namespace urlsieve::bench {
namespace {

constexpr size_t kBatchSize = 1024;
constexpr size_t kBatchesPerTurn = 16;

// Each way screens the batch at `start`, and returns how much it blocked.
class Ways {
 public:
  explicit Ways(const Traffic& traffic)
      : screener_(Screener::Open(MainList().path()).value()),
        urls_(traffic.urls()) {
    for (const std::string_view url : urls_) {
      texts_.push_back({url.data(), url.size()});
    }
    if (urlsieve_screener_open(MainList().path().c_str(), nullptr, &handle_) ||
        urlsieve_results_new(&details_)) {
      std::abort();
    }
  }
  Ways(const Ways&) = delete;
  ~Ways() {
    urlsieve_results_free(details_);
    urlsieve_screener_free(handle_);
  }

  size_t CppSingle(size_t start) {
    size_t blocked = 0;
    for (const std::string_view url : urls_.subspan(start, kBatchSize)) {
      blocked += screener_.Check(url).verdict == Verdict::kBlocked;
    }
    return blocked;
  }

  size_t CSingle(size_t start) {
    size_t blocked = 0;
    for (const auto [data, size] :
         std::span(texts_).subspan(start, kBatchSize)) {
      blocked +=
          urlsieve_check(handle_, data, size, details_) == URLSIEVE_BLOCKED;
    }
    return blocked;
  }

  size_t CppBatch(size_t start) {
    screener_.CheckBatch(urls_.subspan(start, kBatchSize), results_);
    return std::ranges::count(results_, Verdict::kBlocked, &Result::verdict);
  }

  size_t CBatch(size_t start) {
    urlsieve_check_batch(handle_, &texts_[start], kBatchSize, verdicts_.data(),
                         details_);
    return std::ranges::count(verdicts_, URLSIEVE_BLOCKED);
  }

 private:
  Screener screener_;
  std::span<const std::string_view> urls_;
  std::vector<Result> results_ = std::vector<Result>(kBatchSize);

  urlsieve_screener* handle_ = nullptr;
  urlsieve_results* details_ = nullptr;
  std::vector<urlsieve_text> texts_;
  std::vector<urlsieve_verdict> verdicts_ =
      std::vector<urlsieve_verdict>(kBatchSize);
};

using Way = size_t (Ways::*)(size_t start);

// One way's progress round and round the traffic.
struct Runner {
  Way way;
  size_t batch;
  std::vector<double> ns_per_url = {};

  void TakeTurn(Ways& ways, size_t batches) {
    const auto start = std::chrono::steady_clock::now();
    for (size_t i = 0; i < kBatchesPerTurn; ++i) {
      benchmark::DoNotOptimize((ways.*way)(batch++ % batches * kBatchSize));
    }
    const std::chrono::duration<double, std::nano> time =
        std::chrono::steady_clock::now() - start;
    ns_per_url.push_back(time.count() / (kBatchesPerTurn * kBatchSize));
  }

  double Median() {
    std::ranges::sort(ns_per_url);
    return ns_per_url[ns_per_url.size() / 2];
  }
};

void CBesideCpp(benchmark::State& state, const Traffic& (*traffic)(),
                Way cpp_way, Way c_way) {
  Ways ways(traffic());
  if ((ways.*cpp_way)(0) != (ways.*c_way)(0)) {
    return state.SkipWithError("the verdicts differ");
  }
  // Half a round apart, so that neither warms the cache for the other.
  const size_t batches = traffic().urls().size() / kBatchSize;
  Runner cpp{cpp_way, 0};
  Runner c{c_way, batches / 2};
  for ([[maybe_unused]] const auto round : state) {
    cpp.TakeTurn(ways, batches);
    c.TakeTurn(ways, batches);
  }
  state.counters["C++ ns"] = cpp.Median();
  state.counters["C ns"] = c.Median();
  state.counters["C/C++"] = c.Median() / cpp.Median();
}

BENCHMARK_CAPTURE(CBesideCpp, main_single, MainTraffic, &Ways::CppSingle,
                  &Ways::CSingle)
    ->MinTime(2);
BENCHMARK_CAPTURE(CBesideCpp, main_batch, MainTraffic, &Ways::CppBatch,
                  &Ways::CBatch)
    ->MinTime(2);
BENCHMARK_CAPTURE(CBesideCpp, listed_single, ListedTraffic, &Ways::CppSingle,
                  &Ways::CSingle)
    ->MinTime(2);
BENCHMARK_CAPTURE(CBesideCpp, listed_batch, ListedTraffic, &Ways::CppBatch,
                  &Ways::CBatch)
    ->MinTime(2);

}  // namespace
}  // namespace urlsieve::bench

BENCHMARK_MAIN();
