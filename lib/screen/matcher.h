// The full path from URLs to verdicts, for those that the fast path does not
// clear.
#ifndef URLSIEVE_SCREEN_MATCHER_H_
#define URLSIEVE_SCREEN_MATCHER_H_

#include <array>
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
  // Sets each request's result. Unless it `may_wait`, it reads no disk and no
  // server.
  void Run(const Snapshot& snapshot, std::span<const Request> requests,
           bool may_wait = true);

  // The rest speak of the last Run(), whose requests must still be alive.

  // Whether a read suggests that another database has been published.
  bool database_was_replaced() const { return was_replaced_; }

  // Whether the results are worthless, for want of waiting.
  bool had_to_wait() const { return had_to_wait_; }

  void Count(ThreadCounters& counters) const;

  // Whether the buffers have grown past what is worth keeping.
  bool is_bloated() const { return is_bloated_; }

  // Needs the snapshot to be alive too.
  std::vector<Explanation::Link> Explain();

 private:
  // A request's URL, or a link that it wraps. Requests come first, in order.
  struct Link {
    std::string_view text;
    uint32_t request;
    int depth = 0;
    bool is_prose = false;
    bool is_listed = false;  // Something blocks or logs it.
    absl::Status invalid = {};
    // Why a listing may have been missed, by side.
    std::array<absl::Status, 2> errors = {absl::OkStatus(), absl::OkStatus()};
    std::span<Match> matches = {};
  };

  // What a request has asked of the database's exact rules, and unwrapped.
  struct Cost {
    bool looked = false;
    bool found = false;
    bool failed = false;
    uint32_t wrapped_links = 0;
    rule::PatternBudget patterns;
  };

  // A segment of the database or of an override, and the keys to ask it about.
  struct Layer {
    const db::Reader* reader = nullptr;
    const db::Segment* segment = nullptr;
    std::vector<Key> keys;
    std::vector<uint32_t> key_links;
  };

  absl::Status& ErrorOf(uint32_t link, db::Side side) {
    return links_[link].errors[static_cast<int>(side)];
  }

  // Makes `url_` that of a link which is valid.
  void Select(uint32_t link);
  void Visit(uint32_t link);
  void AddLinks(uint32_t link, url::Targets& targets);
  void MatchRanges(uint32_t link, const Layer& layer);
  void Search(uint32_t link, Layer& layer, db::Side side,
              bool may_have_keys = true);
  void Confirm(Layer& layer, db::Side side);
  void TakeAnswer(uint32_t link, const Layer& layer, db::Side side,
                  db::Lookup& lookup);
  absl::StatusOr<bool> TakeRecord(uint32_t link, const Layer& layer,
                                  const db::Record& record);
  bool AddMatches(const Layer& layer, const Match& match,
                  const db::RuleAttributes& attributes);
  void FindAllowRules();
  void RankMatches();
  void Decide(uint32_t index);

  const Rules* rules_ = nullptr;
  const WatchList* watched_ = nullptr;  // Null if any host may be.
  std::span<const Request> requests_;
  std::vector<Link> links_;
  std::vector<Cost> costs_;
  std::vector<Layer> layers_;
  std::vector<Match> matches_;
  db::Accesses accesses_;
  bool is_bloated_ = false;
  bool was_replaced_ = false;
  bool may_wait_ = true;
  bool had_to_wait_ = false;

  url::Url url_;
  uint32_t selected_ = 0;  // The link that `url_` holds.
  rule::PatternSet::Scratch pattern_scratch_;
  TextPool pool_;
  std::vector<std::string_view> filter_keys_;
  std::vector<db::Lookup> lookups_;
  std::vector<uint32_t> lookup_keys_;
  db::ExactRules::Scratch scratch_;
};

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_MATCHER_H_
