// What a Screener answers and counts.
#ifndef URLSIEVE_RESULT_H_
#define URLSIEVE_RESULT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "urlsieve/database.h"
#include "urlsieve/export.h"

namespace urlsieve {

enum class Verdict : uint8_t {
  kClean,    // No block rule matches.
  kAllowed,  // Block rules match, and allow rules override them all.
  kInvalid,  // Not a web URL, or over the length limit.
  kMaybe,    // The filter passed it, and nothing could confirm it.
  kBlocked,  // A block rule matches, and no allow rule overrides it.
};

// "clean", "allowed", "invalid", "maybe" or "blocked".
URLSIEVE_EXPORT std::string_view VerdictName(Verdict verdict);

// Owns its contents, so it outlives reloads and the screener itself.
struct Result {
  Verdict verdict = Verdict::kInvalid;
  // kBlocked: the most specific block rule that stands. kAllowed: the allow
  // rule that overrides the most specific block rule. Otherwise empty.
  std::string rule;
  std::vector<std::string> feeds;  // Every feed that lists `rule`.
  absl::Status cause;              // Why it is kMaybe or kInvalid.
};

struct Counters {
  uint64_t urls = 0;  // The sum of the five verdicts.
  uint64_t blocked = 0;
  uint64_t allowed = 0;
  uint64_t clean = 0;
  uint64_t maybe = 0;
  uint64_t invalid = 0;
  // Valid URLs settled without the database's exact rules.
  uint64_t accesses_avoided = 0;
  // URLs that went to the exact rules and matched none.
  uint64_t false_positives = 0;
  uint64_t disk_accesses = 0;    // Blocks read from the file.
  uint64_t server_accesses = 0;  // Requests for blocks sent to a server.
  uint64_t cache_hits = 0;       // A server's blocks found in the cache.
};

// How a verdict came about.
struct Explanation {
  enum class Answer : uint8_t {
    kNoSuchShape,  // No rule is like it, so the filter was not asked.
    kAbsent,
    kMaybe,
  };
  struct Key {
    std::string text;
    Answer answer = Answer::kNoSuchShape;
  };
  struct Match {
    std::string rule;
    RuleKind kind = RuleKind::kBlock;
    std::vector<std::string> feeds;
    bool overridden = false;  // Block rules only.
  };
  struct Layer {
    std::string canonical_url;
    std::vector<Key> keys;       // Of the database, not of the overrides.
    std::vector<Match> matches;  // The most specific first.
  };

  // The URL itself, then each link that it wraps. Empty if it is invalid.
  std::vector<Layer> layers;
  Result result;
};

}  // namespace urlsieve

#endif  // URLSIEVE_RESULT_H_
