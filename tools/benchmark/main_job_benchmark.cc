// The main job. A row is one kind of traffic against one draw of the list, and
// its counters are each way's nanoseconds for a URL. The ways take turns, so
// that a noisy spell slows them alike.
#include <benchmark/benchmark.h>
#include <hwy/targets.h>

#include <chrono>
#include <functional>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "data.h"
#include "ways.h"
#include "workloads.h"

namespace urlsieve::bench {
namespace {

constexpr int kDraws = 5;
constexpr int kRounds = 7;

#ifdef HAVE_ADA
using PeerParser = AdaParser;
#else
using PeerParser = BoostParser;
#endif

using Way = std::function<size_t()>;

// Calls `work` with no vector instructions better than AVX2.
auto UpToAvx2(const auto& work) {
  hwy::DisableTargets(HWY_AVX2 - 1);  // The lower bits are better targets.
  auto result = work();
  hwy::DisableTargets(0);
  return result;
}

void MainJob(benchmark::State& state, const std::string& kind, int draw) {
  const List& list = DrawnList(draw);
  const Traffic traffic = Requests(list, TrafficSamples().at(kind));
  const Urls urls = traffic.urls();
  const auto open = [&] { return Screener::Open(list.path()).value(); };
  const Screener on_disk = open();
  const Screener on_avx2 = UpToAvx2(open);
  const Screener preloaded =
      Screener::Open(list.path(), {.preload = true}).value();
  TablePeer<PeerParser> peer(list.entries());

  const std::map<std::string, Way> ways = {
      {"batch", [&] { return BlockedInBatches(on_disk, urls); }},
      {"batch_avx2",
       [&] {
         return UpToAvx2([&] { return BlockedInBatches(on_avx2, urls); });
       }},
      {"peer", [&] { return BlockedByPeer(peer, urls); }},
      {"preload", [&] { return BlockedInBatches(preloaded, urls); }},
      {"single", [&] { return BlockedSingly(on_disk, urls); }},
      {"single_avx2",
       [&] { return UpToAvx2([&] { return BlockedSingly(on_avx2, urls); }); }}};

  std::map<std::string, std::vector<double>> times;
  for ([[maybe_unused]] const auto round : state) {
    for (const auto& [name, way] : ways) {
      const auto start = std::chrono::steady_clock::now();
      benchmark::DoNotOptimize(way());
      const std::chrono::duration<double, std::nano> time =
          std::chrono::steady_clock::now() - start;
      times[name].push_back(time.count() / urls.size());
    }
  }
  for (auto& [name, rounds] : times) {
    std::ranges::sort(rounds);
    state.counters[name] = rounds[rounds.size() / 2];
  }
  const Counters counters = on_disk.counters();
  state.SetLabel(
      absl::StrFormat("%.2f%% blocked, %.2f%% allowed, %.2f%% read",
                      100.0 * counters.blocked / counters.urls,
                      100.0 * counters.allowed / counters.urls,
                      100.0 * counters.disk_accesses / counters.urls));
}

}  // namespace
}  // namespace urlsieve::bench

int main(int argc, char** argv) {
  namespace bench = urlsieve::bench;
  benchmark::Initialize(&argc, argv);
  for (const std::string& kind : std::views::keys(bench::TrafficSamples())) {
    for (int draw = 0; draw < bench::kDraws; ++draw) {
      benchmark::RegisterBenchmark(
          absl::StrCat("job/", kind, "/", draw).c_str(), bench::MainJob, kind,
          draw)
          ->Iterations(bench::kRounds);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}
