// Screening beside its peers. Rows are named WORKLOAD/WAY, and an item is a
// URL.
#include <benchmark/benchmark.h>
#include <malloc.h>

#include <map>

#include "table_peer.h"
#include "urlsieve/compiler.h"
#include "urlsieve/screener.h"
#include "ways.h"
#include "workloads.h"

namespace urlsieve::bench {
namespace {

using benchmark::RegisterBenchmark;
using benchmark::State;

struct Workload {
  const char* name;
  const List& (*list)();
  const Traffic& (*traffic)();
  ScreenerOptions options = {};
};

// `screen` answers all of the traffic, and returns how much it blocked.
template <typename Screen>
void Time(State& state, const Workload& workload, const Screen& screen) {
  const Urls urls = workload.traffic().urls();
  size_t blocked = 0;
  for ([[maybe_unused]] const auto round : state) blocked = screen(urls);
  state.SetItemsProcessed(state.iterations() * urls.size());
  state.counters["blocked%"] = {100.0 * blocked / urls.size(),
                                benchmark::Counter::kAvgThreads};
}

Screener Open(const Workload& workload) {
  return Screener::Open(workload.list().path(), workload.options).value();
}

void TimeBatches(State& state, const Workload& workload,
                 const Screener& screener) {
  Time(state, workload,
       [&](Urls urls) { return BlockedInBatches(screener, urls); });
  const Counters counters = screener.counters();
  state.counters["avoided%"] = {
      100.0 * counters.accesses_avoided / counters.urls,
      benchmark::Counter::kAvgThreads};
}

void Batch(State& state, const Workload& workload) {
  TimeBatches(state, workload, Open(workload));
}

void Single(State& state, const Workload& workload) {
  const Screener screener = Open(workload);
  Time(state, workload,
       [&](Urls urls) { return BlockedSingly(screener, urls); });
}

void WithOverrides(State& state, const Workload& workload) {
  Screener screener = Open(workload);
  if (!screener.SetOverrides(Database::Open(SmallList().path()).value()).ok()) {
    std::abort();
  }
  TimeBatches(state, workload, screener);
}

void SharingAScreener(State& state, const Workload& workload) {
  static const Screener screener = Open(workload);
  TimeBatches(state, workload, screener);
}

template <typename Parser>
void Peer(State& state, const Workload& workload) {
  static std::map<const List*, TablePeer<Parser>> peers;
  TablePeer<Parser>& peer =
      peers.try_emplace(&workload.list(), workload.list().entries())
          .first->second;
  Time(state, workload, [&](Urls urls) { return BlockedByPeer(peer, urls); });
}

// Times `load`, and measures the heap that its result holds.
template <typename Load>
void TimeLoading(State& state, const Load& load) {
  const auto heap = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  const List& list = MainList();
  for ([[maybe_unused]] const auto round : state) {
    const auto loaded = load(list);
    state.PauseTiming();
    state.counters["MiB"] = heap();
    state.ResumeTiming();
  }
  state.counters["MiB"] = (state.counters["MiB"] - heap()) / (1 << 20);
  state.SetItemsProcessed(state.iterations());
}

template <typename Parser>
void RegisterPeer(const std::string& name,
                  std::span<const Workload> workloads) {
  for (const Workload& workload : workloads) {
    RegisterBenchmark((workload.name + ("/" + name)).c_str(), Peer<Parser>,
                      workload);
  }
  RegisterBenchmark(("load/" + name).c_str(), [](State& state) {
    TimeLoading(state, [](const List& list) {
      return TablePeer<Parser>(list.entries());
    });
  });
}

void RegisterAll() {
  const Workload main{"main", MainList, MainTraffic};
  const Workload workloads[] = {
      main,
      {"new_hosts", MainList, NewHostTraffic},
      {"path_hosts", MainList, PathHostTraffic},
      {"rewritten", MainList, RewrittenTraffic},
      {"listed", MainList, ListedTraffic, {.preload = true}},
      {"small_list", SmallList, MainTraffic},
      {"huge_list", HugeList, MainTraffic}};
  for (const Workload& workload : workloads) {
    RegisterBenchmark((workload.name + std::string("/batch")).c_str(), Batch,
                      workload);
    RegisterBenchmark((workload.name + std::string("/single")).c_str(), Single,
                      workload);
  }
  RegisterBenchmark("main/overrides", WithOverrides, main);
  RegisterBenchmark("main/ribbon", Batch,
                    Workload{"", RibbonList, MainTraffic});
  const Workload patterns{"", PatternList, MainTraffic};
  RegisterBenchmark("main/patterns_batch", Batch, patterns);
  RegisterBenchmark("main/patterns_single", Single, patterns);
  RegisterBenchmark("main/filter_only", Batch,
                    Workload{"", MainList, MainTraffic, {.filter_only = true}});
  RegisterBenchmark("main/shared", SharingAScreener, main)
      ->Threads(1)
      ->Threads(2)
      ->MinTime(1)
      ->UseRealTime();
  RegisterBenchmark("load/urlsieve", [](State& state) {
    TimeLoading(state, [](const List& list) {
      return Screener::Open(list.path()).value();
    });
  });

  RegisterPeer<OwnParser>("own_parser_tables", workloads);
#ifdef HAVE_ADA
  RegisterPeer<AdaParser>("ada_tables", workloads);
#endif
  RegisterPeer<BoostParser>("boost_tables", workloads);
}

}  // namespace
}  // namespace urlsieve::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  urlsieve::bench::RegisterAll();
  benchmark::RunSpecifiedBenchmarks();
}
