// The main job. A row is one kind of traffic against one draw of the list, and
// its counters are each way's nanoseconds for a URL. The ways take turns, so
// that a noisy spell slows them alike.
#include <benchmark/benchmark.h>
#include <hwy/targets.h>

#include <chrono>
#include <format>
#include <functional>
#include <map>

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

// On a CPU with no AVX2, this is the best that it has.
Way UpToAvx2(const Way& way) {
  return [way] {
    hwy::DisableTargets(HWY_AVX2 - 1);  // The lower bits are better targets.
    const size_t blocked = way();
    hwy::DisableTargets(0);
    return blocked;
  };
}

void MainJob(benchmark::State& state, const std::string& kind, int draw) {
  const List& list = DrawnList(draw);
  const Traffic traffic = Requests(list, TrafficSamples().at(kind));
  const Urls urls = traffic.urls();
  const Screener on_disk = Screener::Open(list.path()).value();
  const Screener preloaded =
      Screener::Open(list.path(), {.preload = true}).value();
  TablePeer<PeerParser> peer(list.entries());

  const Way batch = [&] { return BlockedInBatches(on_disk, urls); };
  const Way single = [&] { return BlockedSingly(on_disk, urls); };
  const std::map<std::string, Way> ways = {
      {"batch", batch},
      {"batch_avx2", UpToAvx2(batch)},
      {"peer", [&] { return BlockedByPeer(peer, urls); }},
      {"preload", [&] { return BlockedInBatches(preloaded, urls); }},
      {"single", single},
      {"single_avx2", UpToAvx2(single)}};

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
  state.SetLabel(std::format("{:.2f}% blocked, {:.2f}% allowed, {:.2f}% read",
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
      benchmark::RegisterBenchmark(std::format("job/{}/{}", kind, draw).c_str(),
                                   bench::MainJob, kind, draw)
          ->Iterations(bench::kRounds);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}
