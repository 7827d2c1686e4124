// Each filter and its peers, with hashing counted. Rows are named
// WORK/KEYS/FILTER, and `per_key` is the figure to compare.
#include <benchmark/benchmark.h>
#include <hwy/targets.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "data.h"
#include "urlsieve/filter.h"

#ifdef HAVE_LIBBLOOM
#include <bloom.h>
#endif
#ifdef HAVE_BOOST_BLOOM
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <boost/bloom.hpp>
#endif

namespace urlsieve::bench {
namespace {

using Keys = std::span<const std::string_view>;

constexpr size_t kListedKeys = 1'000'000;
constexpr size_t kAskedKeys = 200'000;  // About as many as the benign URLs.
constexpr double kError = 0.01;
constexpr size_t kBatchSize = 256;

// Keys side by side in memory, as they are when they have just been read.
class KeySet {
 public:
  // Takes what `cut` leaves of each line, unless that is nothing.
  template <typename Cut>
  KeySet(std::span<const std::string> lines, Cut cut) {
    std::vector<size_t> sizes;
    for (const std::string& line : lines) {
      const auto key = cut(std::string_view(line));
      text_ += key;
      if (!key.empty()) sizes.push_back(key.size());
    }
    const char* next = text_.data();
    for (const size_t size : sizes) {
      keys_.emplace_back(std::exchange(next, next + size), size);
    }
  }
  KeySet(const KeySet&) = delete;

  Keys keys() const { return keys_; }

 private:
  std::string text_;
  std::vector<std::string_view> keys_;
};

std::string TwentyBytes(std::string_view name) {
  std::string key(name);
  key.resize(20, '/');
  return key;
}

std::string_view HostAndPath(std::string_view url) {
  url.remove_prefix(url.find("//") + 2);
  return url;
}

std::string_view Host(std::string_view url) {
  return HostAndPath(url).substr(0, HostAndPath(url).find('/'));
}

std::string_view LongPath(std::string_view url) {
  return HostAndPath(url).size() < 30 ? "" : HostAndPath(url).substr(0, 150);
}

struct Workload {
  std::string name;
  Keys added;
  Keys asked;
};

std::vector<Workload> Workloads() {
  const auto listed = std::span(ListedDomains()).first(kListedKeys);
  const auto others = std::span(ListedDomains()).last(kAskedKeys);
  static const KeySet kFixed(listed, TwentyBytes);
  static const KeySet kOtherFixed(others, [](std::string_view name) {
    // Marked, since two names may share their first twenty bytes.
    return TwentyBytes('~' + std::string(name));
  });
  static const KeySet kNames(listed, std::identity());
  static const KeySet kHosts(BenignUrls(), Host);
  static const KeySet kPaths(BenignUrls(), LongPath);
  return {{"20_bytes_absent", kFixed.keys(), kOtherFixed.keys()},
          {"20_bytes_present", kFixed.keys(), kFixed.keys().first(kAskedKeys)},
          {"hosts", kNames.keys(), kHosts.keys()},
          {"paths", kNames.keys(), kPaths.keys()}};
}

// Counts how many of some keys pass a filter, which it owns.
using Ask = std::function<size_t(Keys)>;

struct Subject {
  std::string name;
  std::function<Ask(Keys)> build;
  int64_t disabled_targets = 0;
};

template <typename MayContain>
Ask OneAtATime(const MayContain& may_contain) {
  return [=](Keys keys) { return std::ranges::count_if(keys, may_contain); };
}

Ask Asking(const std::shared_ptr<const Filter>& filter, size_t batch_size) {
  if (batch_size == 1) {
    return OneAtATime(
        [filter](std::string_view key) { return filter->MayContain(key); });
  }
  return [=](Keys keys) {
    bool answers[kBatchSize];
    size_t passed = 0;
    for (size_t done = 0; done < keys.size(); done += batch_size) {
      const size_t count = std::min(batch_size, keys.size() - done);
      filter->MayContainBatch(keys.subspan(done, count), answers);
      passed += std::count(answers, answers + count, true);
    }
    return passed;
  };
}

template <typename Kind>
Ask Filled(absl::StatusOr<Kind> empty, Keys keys, size_t batch_size) {
  const auto filter = std::make_shared<Kind>(*std::move(empty));
  if (batch_size == 1) {
    for (const std::string_view key : keys) filter->Add(key);
  } else {
    filter->AddBatch(keys);
  }
  return Asking(filter, batch_size);
}

#ifdef HAVE_LIBBLOOM
Ask BuildLibbloom(Keys keys) {
  const std::shared_ptr<bloom> filter(new bloom(), [](bloom* old) {
    bloom_free(old);
    delete old;
  });
  bloom_init(filter.get(), keys.size(), kError);
  for (const std::string_view key : keys) {
    bloom_add(filter.get(), key.data(), key.size());
  }
  return OneAtATime([filter](std::string_view key) {
    return bloom_check(filter.get(), key.data(), key.size()) == 1;
  });
}
#endif

#ifdef HAVE_BOOST_BLOOM
Ask BuildBoost(Keys keys) {
  struct Xxh3 {
    using is_avalanching = std::true_type;
    uint64_t operator()(std::string_view key) const {
      return XXH3_64bits(key.data(), key.size());
    }
  };
  using Fastest =
      boost::bloom::filter<std::string_view, 1,
                           boost::bloom::fast_multiblock32<8>, 0, Xxh3>;
  const auto filter = std::make_shared<Fastest>(keys.size(), kError);
  for (const std::string_view key : keys) filter->insert(key);
  return OneAtATime(
      [filter](std::string_view key) { return filter->may_contain(key); });
}
#endif

std::vector<Subject> Subjects() {
  std::vector<Subject> subjects;
#ifdef HAVE_LIBBLOOM
  subjects.push_back({"libbloom", BuildLibbloom});
#endif
#ifdef HAVE_BOOST_BLOOM
  subjects.push_back({"boost_bloom", BuildBoost});
#endif
  for (const size_t size : {size_t{1}, kBatchSize}) {
    const std::string how = size == 1 ? "_single" : "_batch";
    const auto classic = [=](Keys keys) {
      return Filled(ClassicFilter::WithCapacity(keys.size(), kError), keys,
                    size);
    };
    const auto sliced = [=](Keys keys) {
      return Filled(SlicedFilter::WithCapacity(keys.size(), kError), keys,
                    size);
    };
    const auto scalable = [=](Keys keys) {
      return Filled(ScalableFilter::Create({.error = kError}), keys, size);
    };
    const auto ribbon = [=](Keys keys) {
      return Asking(std::make_shared<RibbonFilter>(
                        *RibbonFilter::WithError(keys, kError)),
                    size);
    };
    subjects.push_back({"classic" + how, classic});
    if (hwy::SupportedTargets() & HWY_AVX3) {
      subjects.push_back(
          {"classic" + how + "_avx2", classic, HWY_AVX3 | HWY_AVX3_DL});
      subjects.push_back(
          {"ribbon" + how + "_avx2", ribbon, HWY_AVX3 | HWY_AVX3_DL});
    }
    subjects.push_back({"sliced" + how, sliced});
    subjects.push_back({"scalable" + how, scalable});
    subjects.push_back({"ribbon" + how, ribbon});
  }
  return subjects;
}

benchmark::Counter TimePerKey(Keys keys) {
  return {static_cast<double>(keys.size()),
          benchmark::Counter::kIsIterationInvariantRate |
              benchmark::Counter::kInvert};
}

void Insert(benchmark::State& state, const Subject& subject, Keys keys) {
  hwy::DisableTargets(subject.disabled_targets);
  while (state.KeepRunning()) benchmark::DoNotOptimize(subject.build(keys));
  state.counters["per_key"] = TimePerKey(keys);
}

void Lookup(benchmark::State& state, const Subject& subject,
            const Workload& work) {
  hwy::DisableTargets(subject.disabled_targets);
  const Ask ask = subject.build(work.added);
  size_t passed = 0;
  while (state.KeepRunning()) passed = ask(work.asked);
  state.counters["per_key"] = TimePerKey(work.asked);
  state.counters["percent_passed"] = 100.0 * passed / work.asked.size();
}

void RegisterAll() {
  const std::vector<Workload> workloads = Workloads();
  for (const Workload& work : workloads) {
    for (const Subject& subject : Subjects()) {
      const std::string name = "lookup/" + work.name + "/" + subject.name;
      benchmark::RegisterBenchmark(name.c_str(), Lookup, subject, work)
          ->Unit(benchmark::kMillisecond);
    }
  }
  for (const Subject& subject : Subjects()) {
    const std::string name = "insert/20_bytes/" + subject.name;
    benchmark::RegisterBenchmark(name.c_str(), Insert, subject,
                                 workloads[0].added)
        ->Unit(benchmark::kMillisecond);
  }
}

}  // namespace
}  // namespace urlsieve::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  urlsieve::bench::RegisterAll();
  benchmark::RunSpecifiedBenchmarks();
}
