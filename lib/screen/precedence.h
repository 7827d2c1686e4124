// Which of the listings that match a URL decides it.
#ifndef URLSIEVE_SCREEN_PRECEDENCE_H_
#define URLSIEVE_SCREEN_PRECEDENCE_H_

#include <span>
#include <string>
#include <vector>

#include "db/reader.h"
#include "rule/covers.h"
#include "rule/listing.h"
#include "urlsieve/result.h"

namespace urlsieve::screen {

// A listing that covers a URL, and has not expired.
struct Match {
  bool is_threat() const { return rule::IsThreat(listing.kind); }
  const std::string& feed_name() const {
    return database->info().feeds[listing.feed].name;
  }
  bool stands() const {
    return overridden_by == nullptr && listing.hold == rule::Hold::kNone;
  }
  void CopyTo(Listing& copy) const;

  rule::ListingView listing;  // Its hold is the one on this URL.
  const db::Reader* database;
  uint32_t link;  // Which URL it matches.
  rule::Coverage coverage = rule::Coverage::kNone;

  // Rank() sets these.
  rule::Specificity specificity = {};
  const Match* overridden_by = nullptr;  // The most specific that does.
};

// Puts the most specific of one link's matches first, drops repeats, and finds
// what overrides each. The functions below take what it returns.
std::span<Match> Rank(std::span<Match> matches);

// kBlocked, kFlagged, kAllowed or kClean, and the match to name for it.
struct Ruling {
  Verdict verdict = Verdict::kClean;
  const Match* match = nullptr;
};
Ruling RulingOn(std::span<const Match> matches);

// The feeds of a rule, which several layers may hold.
void ListFeeds(const Match& match, std::span<const Match> matches,
               std::vector<std::string>& feeds);

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_PRECEDENCE_H_
