// The lists and the traffic that screening is timed on.
#ifndef URLSIEVE_TOOLS_BENCHMARK_WORKLOADS_H_
#define URLSIEVE_TOOLS_BENCHMARK_WORKLOADS_H_

#include <string>
#include <string_view>
#include <vector>

#include "urlsieve/database.h"

namespace urlsieve::bench {

// Entries, and their database in a temporary file.
class List {
 public:
  explicit List(std::vector<std::string> entries, FilterChoice filter = {});
  List(const List&) = delete;
  ~List();

  const std::vector<std::string>& entries() const { return entries_; }
  const std::string& path() const { return path_; }

 private:
  std::vector<std::string> entries_;
  std::string path_;
};

// URLs in a shuffled order, side by side in memory as a reader leaves them.
class Traffic {
 public:
  explicit Traffic(std::vector<std::string> urls);
  Traffic(const Traffic&) = delete;

  const std::vector<std::string_view>& urls() const { return urls_; }

 private:
  std::string text_;
  std::vector<std::string_view> urls_;
};

// 1M domains and 150k URLs, which differ with the number of the draw.
const List& DrawnList(int draw);

// A million requests drawn from `sample`, of which `list` blocks 1%.
Traffic Requests(const List& list, std::vector<std::string> sample);

const List& MainList();     // The first draw.
const List& RibbonList();   // The same behind a ribbon filter.
const List& PatternList();  // The same, and 1,000 patterns that name no site.
const List& SmallList();    // 1,000 of them.
const List& HugeList();     // Those and variations on them: 12M.

const Traffic& MainTraffic();       // Requests for the benign URLs.
const Traffic& NewHostTraffic();    // The same, but no host comes twice.
const Traffic& PathHostTraffic();   // Benign, on hosts that have path rules.
const Traffic& RewrittenTraffic();  // The main traffic in awkward spellings.
const Traffic& ListedTraffic();     // All on the main list.

}  // namespace urlsieve::bench

#endif  // URLSIEVE_TOOLS_BENCHMARK_WORKLOADS_H_
