#ifndef URLSIEVE_TOOLS_HUNT_SUMMARY_H_
#define URLSIEVE_TOOLS_HUNT_SUMMARY_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "logs/record.h"
#include "urlsieve/result.h"

namespace urlsieve::cli {

// Hits, grouped by rule and by client. Not thread-safe.
class HitSummary {
 public:
  void Add(const Result& result, const logs::Context& context);

  // Leaves `other` empty.
  void Take(HitSummary& other);

  // A line for each rule and client, the gravest verdict first.
  void Print(bool json) const;

 private:
  struct Key {
    Verdict verdict;
    std::string rule;
    std::string client;
  };
  struct InOrder {
    bool operator()(const Key& a, const Key& b) const;
  };
  struct Group {
    void Add(const Group& other);

    std::vector<std::string> feeds;
    uint64_t hits = 0;
    int64_t first = 0;  // Zero if no hit has a time.
    int64_t last = 0;
  };

  std::map<Key, Group, InOrder> groups_;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_HUNT_SUMMARY_H_
