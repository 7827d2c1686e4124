// Screening against nginx on loopback, beside asking it about every URL. Rows
// are named remote/SCHEME/WAY, an item is a URL, and times are real ones.
#include <benchmark/benchmark.h>
#include <curl/curl.h>

#include <filesystem>
#include <iostream>

#include "remote/loopback.h"
#include "urlsieve/remote.h"
#include "workloads.h"

namespace urlsieve::bench {
namespace {

using benchmark::State;
using Urls = std::span<const std::string_view>;

constexpr size_t kBatchSize = 1024;

struct Server {
  std::string url;
  std::string ca_file;
};

struct Way {
  const char* name;
  const Traffic& (*traffic)();
  size_t batch_size;
  bool has_cache;  // If so, it is warm.
  size_t most_urls = SIZE_MAX;
};

Screener Open(const Server& server, bool has_cache) {
  RemoteOptions options;
  options.ca_file = server.ca_file;
  if (!has_cache) options.cache_bytes = 0;
  return OpenRemote(server.url, options).value();
}

void Screen(State& state, const Server& server, const Way& way) {
  const Screener screener = Open(server, way.has_cache);
  Urls urls = way.traffic().urls();
  urls = urls.first(std::min(urls.size(), way.most_urls));
  std::vector<Result> results(way.batch_size);
  const auto screen_all = [&] {
    for (size_t start = 0; start < urls.size(); start += way.batch_size) {
      screener.CheckBatch(urls.subspan(start).first(
                              std::min(way.batch_size, urls.size() - start)),
                          results);
    }
  };
  if (way.has_cache) screen_all();
  const Counters before = screener.counters();
  for ([[maybe_unused]] const auto round : state) screen_all();

  const Counters after = screener.counters();
  if (after.maybe > 0) state.SkipWithError("the server failed");
  state.SetItemsProcessed(state.iterations() * urls.size());
  state.counters["requests%"] =
      100.0 * (after.server_accesses - before.server_accesses) /
      (after.urls - before.urls);
}

// The least that a lookup service could cost: a small request for each URL,
// over a connection that stays open, and no work at either end.
void AskEveryTime(State& state, const Server& server) {
  CURL* const curl = curl_easy_init();
  curl_easy_setopt(curl, CURLOPT_URL, server.url.c_str());
  curl_easy_setopt(curl, CURLOPT_CAINFO, server.ca_file.c_str());
  curl_easy_setopt(curl, CURLOPT_RANGE, "0-0");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(
      curl, CURLOPT_WRITEFUNCTION,
      +[](char*, size_t, size_t size, void*) { return size; });
  for ([[maybe_unused]] const auto round : state) {
    if (curl_easy_perform(curl) == CURLE_OK) continue;
    state.SkipWithError("the server failed");
    break;
  }
  curl_easy_cleanup(curl);
  state.SetItemsProcessed(state.iterations());
  state.counters["requests%"] = 100;
}

void Load(State& state, const Server& server) {
  for ([[maybe_unused]] const auto round : state) Open(server, true);
}

template <typename... Arguments>
void Add(const std::string& name, const Arguments&... arguments) {
  benchmark::RegisterBenchmark(name.c_str(), arguments...)->UseRealTime();
}

void RunAll(const std::string& folder) {
  std::filesystem::copy_file(MainList().path(), folder + "/db");
  testing::Nginx nginx(folder);
  nginx.Start();
  for (const auto& [prefix, url] :
       {std::pair<std::string, std::string>("remote/http/", nginx.Http("db")),
        {"remote/https/", nginx.Https("db")},
        {"remote/http2/", nginx.Http2("db")}}) {
    const Server server{url, nginx.ca_file()};
    for (const Way& way :
         {Way{"batch_cached", MainTraffic, kBatchSize, true},
          Way{"batch", MainTraffic, kBatchSize, false},
          Way{"single", MainTraffic, 1, false},
          Way{"all_listed", ListedTraffic, kBatchSize, false, 10000}}) {
      Add(prefix + way.name, Screen, server, way);
    }
    Add(prefix + "ask_every_time", AskEveryTime, server);
    Add(prefix + "load", Load, server);
  }
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace urlsieve::bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (!urlsieve::testing::Nginx::IsInstalled()) {
    throw std::runtime_error("this benchmark needs nginx");
  }
  std::string folder =
      std::filesystem::temp_directory_path() / "urlsieve-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error(folder);
  urlsieve::bench::RunAll(folder);
  std::filesystem::remove_all(folder);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
