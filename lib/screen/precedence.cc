#include "screen/precedence.h"

#include <algorithm>
#include <tuple>

namespace urlsieve::screen {
namespace {

// Among equally specific rules a case-sensitive one comes first, since upper
// case sorts before lower.
bool Outranks(const Match& a, const Match& b) {
  const auto rank = [](const Match& own, const Match& other) {
    const rule::ListingView& listing = own.listing;
    return std::tuple(other.specificity, listing.rule.text, listing.kind,
                      other.listing.rule.scope, listing.rule.form,
                      own.database->info().id, listing.feed, listing.important,
                      listing.hold);
  };
  return rank(a, b) < rank(b, a);
}

const Match* FindOverride(const Match& threat, std::span<const Match> matches) {
  for (const Match& allow : matches) {
    if (allow.is_threat() || allow.coverage != rule::Coverage::kEveryPath) {
      continue;
    }
    const bool same_feed =
        allow.database == threat.database &&
        allow.database->SpeaksFor(allow.listing.feed, threat.listing.feed);
    if (rule::Overrides(allow.listing, threat.listing, same_feed))
      return &allow;
  }
  return nullptr;
}

// Why the most specific rule does not stand. Its feeds may each have made an
// exception, and then the widest of those is what lets the URL through.
const Match* WhyAllowed(const Match& first, std::span<const Match> matches) {
  const Match* widest = nullptr;
  for (const Match& match : matches) {
    if (match.overridden_by != nullptr &&
        match.listing.rule == first.listing.rule &&
        (widest == nullptr || match.overridden_by > widest)) {
      widest = match.overridden_by;
    }
  }
  return widest != nullptr ? widest : &first;
}

}  // namespace

void Match::CopyTo(Listing& copy) const {
  listing.CopyTo(copy, feed_name());
  copy.overridden = overridden_by != nullptr;
}

std::span<Match> Rank(std::span<Match> matches) {
  if (matches.size() < 2) return matches;
  for (Match& match : matches) {
    match.specificity = rule::SpecificityOf(match.listing.rule);
  }
  std::ranges::sort(matches, Outranks);
  // Two keys may lead to one listing.
  const auto repeats =
      std::ranges::unique(matches, [](const Match& a, const Match& b) {
        return a.database == b.database && !Outranks(a, b);
      });
  matches = matches.first(matches.size() - repeats.size());
  if (std::ranges::all_of(matches, &Match::is_threat)) return matches;
  for (Match& match : matches) {
    if (match.is_threat()) match.overridden_by = FindOverride(match, matches);
  }
  return matches;
}

Ruling RulingOn(std::span<const Match> matches) {
  const Match* first = nullptr;
  const Match* logged = nullptr;
  for (const Match& match : matches) {
    if (!match.is_threat()) continue;
    if (first == nullptr) first = &match;
    if (!match.stands()) continue;
    if (match.listing.kind == RuleKind::kBlock)
      return {Verdict::kBlocked, &match};
    if (logged == nullptr) logged = &match;
  }
  if (logged != nullptr) return {Verdict::kFlagged, logged};
  if (first == nullptr) return {};
  return {Verdict::kAllowed, WhyAllowed(*first, matches)};
}

void ListFeeds(const Match& match, std::span<const Match> matches,
               std::vector<std::string>& feeds) {
  feeds.clear();
  for (const Match& other : matches) {
    const bool is_alike = match.is_threat()
                              ? other.is_threat()
                              : other.listing.kind == match.listing.kind;
    if (is_alike && other.listing.rule == match.listing.rule &&
        std::ranges::count(feeds, other.feed_name()) == 0) {
      feeds.push_back(other.feed_name());
    }
  }
}

}  // namespace urlsieve::screen
