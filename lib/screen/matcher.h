// The full path from URLs to verdicts, for those that the fast path does not
// clear.
#ifndef URLSIEVE_SCREEN_MATCHER_H_
#define URLSIEVE_SCREEN_MATCHER_H_

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "db/exact_rules.h"
#include "screen/keys.h"
#include "screen/precedence.h"
#include "screen/snapshot.h"
#include "screen/thread_counters.h"
#include "url/url.h"
#include "urlsieve/result.h"

namespace urlsieve::screen {

struct Request {
  std::string_view url;
  Result* result;
};

// Works on many URLs at once, so that their blocks are read together. One
// thread uses it, and its buffers serve from call to call.
class Matcher {
 public:
  // Sets each request's result.
  void Run(const Rules& rules, std::span<const Request> requests);

  // The rest speak of the last Run(), whose requests must still be alive.

  // Whether a read found that another database has been published.
  bool database_was_replaced() const { return was_replaced_; }

  void CountVerdicts(ThreadCounters& counters) const;
  void CountAccesses(ThreadCounters& counters) const;

  // Whether the buffers have grown past what is worth keeping.
  bool is_bloated() const { return is_bloated_; }

  // Needs the rules to be alive too.
  std::vector<Explanation::Layer> Explain();

 private:
  // A request's URL, or a link that it wraps. Requests come first, in order.
  struct Link {
    std::string_view text;
    uint32_t request;
    int depth = 0;
    bool is_prose = false;
    bool is_listed = false;  // A block rule matches.
    absl::Status invalid = {};
    absl::Status block_error = {};  // Why a block rule may have been missed.
    absl::Status allow_error = {};
    std::span<Match> matches = {};
  };

  // What a request has asked of the database's exact rules, and unwrapped.
  struct Cost {
    bool looked = false;
    bool found = false;
    bool failed = false;
    uint32_t wrapped_links = 0;
  };

  // The database or the overrides, and the keys to ask it about.
  struct Layer {
    void Reset(const db::Reader* next) {
      reader = next;
      keys.clear();
      key_links.clear();
    }

    const db::Reader* reader = nullptr;
    std::vector<Key> keys;
    std::vector<uint32_t> key_links;
  };

  void Visit(uint32_t link);
  void Unwrap(uint32_t link);
  void MatchRanges(uint32_t link, const Layer& layer);
  void AddKeys(uint32_t link, const db::KeySet& set, Layer& layer);
  void Confirm(Layer& layer, const db::KeySet& set, bool for_allow_rules);
  void TakeAnswer(const Layer& layer, size_t key_index,
                  const db::Lookup& lookup, bool for_allow_rules);
  void FindAllowRules(Layer& layer);
  void RankMatches();
  void Decide(uint32_t index);

  const Rules* rules_ = nullptr;
  std::span<const Request> requests_;
  std::vector<Link> links_;
  std::vector<Cost> costs_;
  Layer database_;
  Layer overrides_;
  std::vector<Match> matches_;
  db::Accesses accesses_;
  bool is_bloated_ = false;
  bool was_replaced_ = false;

  url::Url url_;
  TextPool pool_;
  std::vector<std::string_view> filter_keys_;
  std::vector<db::Lookup> lookups_;
  std::vector<uint32_t> lookup_keys_;
  db::ExactRules::Scratch scratch_;
};

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_MATCHER_H_
