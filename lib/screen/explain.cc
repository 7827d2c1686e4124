// The Matcher's account of its last run.
#include <algorithm>
#include <tuple>

#include "screen/matcher.h"

namespace urlsieve::screen {
namespace {

using Answer = Explanation::Answer;

Answer AnswerOf(bool passed) {
  return passed ? Answer::kMaybe : Answer::kAbsent;
}

std::vector<Explanation::Key> ExplainKeys(url::Url& url,
                                          const db::KeySet& set) {
  TextPool pool;
  std::vector<Key> keys;
  ListKeys(url, &set, pool, keys);
  const size_t asked = keys.size();
  ListKeys(url, nullptr, pool, keys);

  std::vector<std::pair<rule::Specificity, Explanation::Key>> ranked;
  for (size_t i = 0; i < keys.size(); ++i) {
    const Key& key = keys[i];
    const auto same = [&](const Key& other) {
      return other.folded == key.folded;
    };
    if (std::any_of(keys.begin(), keys.begin() + i, same)) continue;
    const Answer answer =
        i < asked
            ? AnswerOf(key.passes.value_or(set.filter->MayContain(key.folded)))
            : Answer::kNoSuchShape;
    ranked.push_back(
        {rule::SpecificityOf({key.folded}), {std::string(key.folded), answer}});
  }
  std::sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) {
    return std::tie(a.first, a.second.text) < std::tie(b.first, b.second.text);
  });
  std::vector<Explanation::Key> explained;
  explained.reserve(ranked.size());
  for (auto& [specificity, key] : ranked) explained.push_back(std::move(key));
  return explained;
}

std::vector<Explanation::Key> ExplainKeys(url::Url& url,
                                          const Filter& bit_file) {
  std::vector<Explanation::Key> explained;
  for (const std::string& key : BitFileKeys(url)) {
    explained.push_back({key, AnswerOf(bit_file.MayContain(key))});
  }
  return explained;
}

}  // namespace

std::vector<Explanation::Link> Matcher::Explain() {
  // Screening had no need of the allow rules of a link that is not listed.
  for (Link& link : links_) link.is_listed = link.invalid.ok();
  FindAllowRules();
  RankMatches();

  std::vector<Explanation::Link> told;
  for (uint32_t link = 0; link < links_.size(); ++link) {
    if (!links_[link].invalid.ok()) continue;
    Select(link);
    Explanation::Link& account = told.emplace_back();
    account.canonical_url = url_.ToString();
    if (rules_->bit_file != nullptr) {
      account.keys = ExplainKeys(url_, *rules_->bit_file);
    } else if (rules_->database != nullptr) {
      account.keys =
          ExplainKeys(url_, *rules_->database->base().keys(db::Side::kThreat));
    }
    for (const Match& match : links_[link].matches) {
      match.CopyTo(account.matches.emplace_back());
    }
  }
  return told;
}

}  // namespace urlsieve::screen
