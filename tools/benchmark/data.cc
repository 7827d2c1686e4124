#include "data.h"

#include <zlib.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <random>

#include "absl/strings/str_split.h"

namespace urlsieve::bench {
namespace {

using Lines = std::vector<std::string>;
using Random = std::mt19937_64;

const char* DataFolder() { return std::getenv("URLSIEVE_TEST_DATA"); }

Lines ReadLines(const std::string& path) {
  gzFile file = gzopen(path.c_str(), "rb");
  if (file == nullptr) {
    std::perror(path.c_str());
    std::exit(2);
  }
  Lines lines;
  std::string line(1 << 20, '\0');
  while (gzgets(file, line.data(), line.size()) != nullptr) {
    lines.emplace_back(line, 0, line.find('\n'));
  }
  gzclose(file);
  return lines;
}

std::string Word(Random& random, size_t shortest, size_t longest) {
  std::string word(shortest + random() % (longest - shortest + 1), 'a');
  for (char& letter : word) letter += random() % 26;
  return word;
}

std::string Domain(Random& random) {
  const std::string name =
      Word(random, 7, 16) + (random() % 2 == 0 ? ".test" : ".example");
  return random() % 3 == 0 ? Word(random, 3, 12) + "." + name : name;
}

std::string UrlOn(const std::string& host, Random& random) {
  std::string url = (random() % 4 == 0 ? "http://" : "https://") + host;
  for (size_t n = 1 + random() % 4; n > 0; --n) {
    url.append("/").append(Word(random, 3, 24));
  }
  return random() % 4 == 0 ? url + "?id=" + Word(random, 4, 40) : url;
}

// Sites where anyone can publish, so both listed and benign URLs are on them.
std::string SharedSite(Random& random) {
  return "files" + std::to_string(random() % 200) + ".example";
}

std::string ListedUrl(Random& random) {
  return UrlOn(random() % 4 == 0 ? SharedSite(random) : Domain(random), random);
}

std::string BenignUrl(Random& random) {
  if (random() % 25 == 0) return UrlOn(SharedSite(random), random);
  Random site(1000 + random() % 20'000);
  return UrlOn((site() % 2 == 0 ? "www." : "") + Domain(site), random);
}

Lines Load(const std::string& name, size_t count,
           const std::function<std::string(Random&)>& generate) {
  Random random(count);
  Lines lines;
  if (HasRealData()) lines = ReadLines(DataFolder() + ("/large/" + name));
  while (!HasRealData() && lines.size() < count) {
    lines.push_back(generate(random));
  }
  std::shuffle(lines.begin(), lines.end(), random);
  return lines;
}

}  // namespace

bool HasRealData() { return DataFolder() != nullptr; }

const Lines& ListedDomains() {
  static const Lines lines =
      Load("domains-blocklist.txt.gz", 1'835'000, Domain);
  return lines;
}

const Lines& ListedUrls() {
  static const Lines lines = Load("urls-malicious.txt.gz", 455'000, ListedUrl);
  return lines;
}

const Lines& BenignUrls() {
  static const Lines lines = Load("urls-benign.txt.gz", 221'000, BenignUrl);
  return lines;
}

const std::map<std::string, Lines>& TrafficSamples() {
  static const auto samples = [] {
    std::map<std::string, Lines> all = {{"links", BenignUrls()}};
    const char* const variable = std::getenv("URLSIEVE_TRAFFIC");
    const Lines paths = absl::StrSplit(variable == nullptr ? "" : variable, ':',
                                       absl::SkipEmpty());
    for (const std::filesystem::path path : paths) {
      all[path.stem()] = ReadLines(path);
    }
    return all;
  }();
  return samples;
}

}  // namespace urlsieve::bench
