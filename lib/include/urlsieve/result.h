// What a Screener answers and counts.
#ifndef URLSIEVE_RESULT_H_
#define URLSIEVE_RESULT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "urlsieve/export.h"
#include "urlsieve/listing.h"

namespace urlsieve {

enum class Verdict : uint8_t {
  kClean,    // Nothing lists it.
  kAllowed,  // It is listed, but each listing is overridden or held back.
  kInvalid,  // Not a web URL, or over the length limit.
  kMaybe,    // The filter passed it, and nothing could confirm it.
  kBlocked,  // A listing that blocks stands.
  kFlagged,  // Only listings that log stand.
};

// "clean", "allowed", "invalid", "maybe", "blocked" or "flagged".
URLSIEVE_EXPORT std::string_view VerdictName(Verdict verdict);

// Whether a URL with this verdict should be let through.
inline bool Passes(Verdict verdict) {
  return verdict == Verdict::kClean || verdict == Verdict::kAllowed ||
         verdict == Verdict::kFlagged;
}

// Rises from clean through allowed, flagged, invalid and maybe to blocked.
inline int Gravity(Verdict verdict) {
  constexpr int kRanks[] = {0, 1, 3, 4, 5, 2};
  return kRanks[static_cast<int>(verdict)];
}

// Owns its contents, so it outlives reloads and the screener itself.
struct Result {
  Verdict verdict = Verdict::kInvalid;
  // kBlocked and kFlagged: the most specific rule that stands. kAllowed: the
  // allow rule that overrides the most specific one, or that one itself if it
  // is held back. Otherwise empty.
  std::string rule;
  std::vector<std::string> feeds;  // Every feed that lists `rule`.
  absl::Status cause;              // Why it is kMaybe or kInvalid.
  // For kAllowed, why `rule` is held back, if it is. For kFlagged in a scan,
  // that `rule` covers a URL in this one's query, if so. Static text.
  std::string_view reason = {};
  // All that block or log the URL and have not expired. Those that stand come
  // first, and the most specific first among them.
  std::vector<Listing> listings = {};
};

struct Counters {
  uint64_t urls = 0;  // The sum of the six verdicts.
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
  uint64_t cache_hits = 0;       // Blocks found in the cache.
  uint64_t flagged = 0;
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
  struct Link {
    std::string canonical_url;
    std::vector<Key> keys;  // Of the database, not of the overrides.
    // Of every kind, the most specific first.
    std::vector<Listing> matches;
  };

  // The URL itself, then each link that it wraps. Empty if it is invalid.
  std::vector<Link> links;
  Result result;
};

}  // namespace urlsieve

#endif  // URLSIEVE_RESULT_H_
