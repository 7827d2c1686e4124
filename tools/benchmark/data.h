// The benchmark's input: real data from $URLSIEVE_TEST_DATA if that is set, and
// otherwise generated data of the same sizes, on reserved names.
#ifndef URLSIEVE_TOOLS_BENCHMARK_DATA_H_
#define URLSIEVE_TOOLS_BENCHMARK_DATA_H_

#include <map>
#include <string>
#include <vector>

namespace urlsieve::bench {

bool HasRealData();

// Each is distinct lines in a fixed, shuffled order.
const std::vector<std::string>& ListedDomains();  // 1.8M
const std::vector<std::string>& ListedUrls();     // 455k
const std::vector<std::string>& BenignUrls();     // 221k

// Kinds of traffic, by name: the benign URLs as "links", and each file of URLs
// in $URLSIEVE_TRAFFIC, where colons separate the paths.
const std::map<std::string, std::vector<std::string>>& TrafficSamples();

}  // namespace urlsieve::bench

#endif  // URLSIEVE_TOOLS_BENCHMARK_DATA_H_
