#include "screen/precedence.h"

#include <algorithm>
#include <tuple>

namespace urlsieve::screen {
namespace {

bool SameRule(const Match& a, const Match& b) {
  return a.tag->kind == b.tag->kind && a.tag->scope == b.tag->scope &&
         a.text == b.text;
}

// Among equally specific rules a case-sensitive one comes first, since upper
// case sorts before lower.
bool Outranks(const Match& a, const Match& b) {
  return std::tie(b.specificity, a.text, a.tag->kind, b.tag->scope,
                  a.database->info().id) < std::tie(a.specificity, b.text,
                                                    b.tag->kind, a.tag->scope,
                                                    b.database->info().id);
}

}  // namespace

std::span<Match> Rank(std::span<Match> matches) {
  if (matches.size() < 2) return matches;
  std::sort(matches.begin(), matches.end(), Outranks);
  size_t kept = 1;
  for (const Match& match : matches.subspan(1)) {
    Match& last = matches[kept - 1];
    if (last.tag == match.tag && last.text == match.text) {
      last.paths = static_cast<PathSet>(last.paths | match.paths);
    } else {
      matches[kept++] = match;
    }
  }
  return matches.first(kept);
}

const Match* FindOverride(const Match& block, std::span<const Match> matches) {
  // An exception speaks for its own feeds only, so it may take several.
  std::vector<uint32_t> excepted;
  for (const Match& allow : matches) {
    if (allow.tag->kind == RuleKind::kBlock || allow.paths != kEveryPath ||
        !allow.specificity.AtLeast(block.specificity)) {
      continue;
    }
    if (allow.tag->kind == RuleKind::kAllow) return &allow;
    if (allow.database != block.database) continue;
    excepted.insert(excepted.end(), allow.tag->feeds.begin(),
                    allow.tag->feeds.end());
    std::sort(excepted.begin(), excepted.end());
    if (std::includes(excepted.begin(), excepted.end(),
                      block.tag->feeds.begin(), block.tag->feeds.end())) {
      return &allow;
    }
  }
  return nullptr;
}

Ruling Rule(std::span<const Match> matches) {
  Ruling ruling;
  for (const Match& match : matches) {
    if (match.tag->kind != RuleKind::kBlock) continue;
    const Match* const allow = FindOverride(match, matches);
    if (allow == nullptr) return {Verdict::kBlocked, &match};
    if (ruling.match == nullptr) ruling = {Verdict::kAllowed, allow};
  }
  return ruling;
}

void ListFeeds(const Match& match, std::span<const Match> matches,
               std::vector<std::string>& feeds) {
  feeds.clear();
  for (const Match& other : matches) {
    if (&other != &match && !SameRule(match, other)) continue;
    const size_t earlier = feeds.size();
    for (const uint32_t feed : other.tag->feeds) {
      const std::string& name = other.database->catalog().feed_names[feed];
      if (std::count(feeds.begin(), feeds.begin() + earlier, name) == 0) {
        feeds.push_back(name);
      }
    }
  }
}

}  // namespace urlsieve::screen
