// Which of the rules that match a URL decides it.
#ifndef URLSIEVE_SCREEN_PRECEDENCE_H_
#define URLSIEVE_SCREEN_PRECEDENCE_H_

#include <span>
#include <string_view>
#include <vector>

#include "db/reader.h"
#include "screen/keys.h"
#include "urlsieve/result.h"

namespace urlsieve::screen {

struct Match {
  db::Rule rule() const { return {text, tag->scope}; }

  uint32_t link;  // Which URL it matches.
  const db::Reader* database;
  const db::Tag* tag;
  std::string_view text;
  Specificity specificity;
  PathSet paths;
};

// Puts the most specific of one link's matches first, and joins the two of a
// rule that matches both paths. The functions below take what it returns.
std::span<Match> Rank(std::span<Match> matches);

// The allow rule that overrides `block`, or null.
const Match* FindOverride(const Match& block, std::span<const Match> matches);

// kBlocked, kAllowed or kClean, and the rule that says so.
struct Ruling {
  Verdict verdict = Verdict::kClean;
  const Match* match = nullptr;
};
Ruling Rule(std::span<const Match> matches);

// The feeds of a rule, which the database and the overrides may both hold.
void ListFeeds(const Match& match, std::span<const Match> matches,
               std::vector<std::string>& feeds);

}  // namespace urlsieve::screen

#endif  // URLSIEVE_SCREEN_PRECEDENCE_H_
