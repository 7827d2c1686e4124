#include "rule/pattern_set.h"

#include <algorithm>
#include <iterator>
#include <span>

#include "absl/container/flat_hash_map.h"
#include "base/status.h"
#include "base/words.h"

namespace urlsieve::rule {
namespace {

constexpr uint64_t kMaxSteps = uint64_t{1} << 28;

// The stretches that a URL under `pattern` has as they stand, if they are long
// enough to search for. A slash that may end a path is no part of one.
std::vector<std::string_view> PiecesOf(const Rule& pattern) {
  std::vector<std::string_view> pieces;
  for (std::string_view rest = pattern.text; !rest.empty();) {
    for (std::string_view run = TakeUntil(rest, kWildcard); !run.empty();) {
      std::string_view piece = TakeUntil(run, '?');
      ConsumeSuffix(piece, "/");
      if (piece.size() >= StringSearch::kLeastSize) pieces.push_back(piece);
    }
  }
  return pieces;
}

// For each pattern, strings of which every URL under it holds one. A piece that
// many patterns have is likely to be in many URLs too.
std::vector<std::vector<std::string>> ChooseStrings(
    std::span<const Rule> patterns) {
  absl::flat_hash_map<std::string_view, int64_t> counts;
  for (const Rule& pattern : patterns) {
    if (pattern.form == Form::kRegex) continue;
    for (const std::string_view piece : PiecesOf(pattern)) ++counts[piece];
  }
  std::vector<std::vector<std::string>> chosen;
  for (const Rule& pattern : patterns) {
    std::vector<std::string>& strings = chosen.emplace_back();
    if (pattern.form == Form::kRegex) {
      strings = RequiredStrings(pattern.text, StringSearch::kLeastSize);
    } else if (const auto pieces = PiecesOf(pattern); !pieces.empty()) {
      strings.emplace_back(std::ranges::min(pieces, {}, [&](auto piece) {
        return std::pair(counts[piece], -std::ssize(piece));
      }));
    }
  }
  return chosen;
}

}  // namespace

absl::Status PatternBudget::Spend(uint64_t steps) {
  spent_ += steps;
  if (spent_ <= kMaxSteps) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      "past the limit of work on patterns for one URL");
}

absl::StatusOr<PatternSet> PatternSet::Compile(std::vector<Rule> patterns) {
  if (patterns.size() > kMaxSitelessPatterns) {
    return absl::ResourceExhaustedError(
        "past the limit of 100,000 patterns that name no site");
  }
  PatternSet set;
  std::vector<std::string_view> expressions;
  for (uint32_t i = 0; i < patterns.size(); ++i) {
    if (patterns[i].form != Form::kRegex) continue;
    expressions.push_back(patterns[i].text);
    set.regex_patterns_.push_back(i);
  }
  if (!expressions.empty()) {
    URLSIEVE_ASSIGN(set.regexes_, RegexSet::Compile(expressions));
  }
  std::vector<StringSearch::Item> items;
  for (uint32_t i = 0;
       std::vector<std::string> & strings : ChooseStrings(patterns)) {
    if (strings.empty()) set.unsearchable_.push_back(i);
    for (std::string& text : strings) items.push_back({std::move(text), i});
    ++i;
  }
  set.search_ = StringSearch(items);
  set.patterns_ = std::move(patterns);
  return set;
}

size_t PatternSet::memory_bytes() const {
  return std::span(patterns_).size_bytes() + search_.memory_bytes();
}

absl::Status PatternSet::Match(url::Url& url, PatternBudget& budget,
                               Scratch& scratch) const {
  scratch.hits.clear();
  std::string_view text = url.Canonical(scratch.text);
  const size_t size = text.size();
  const url::Paths& paths = url.paths();
  if (!paths.unresolved.empty()) {
    // Both spellings are searched at once.
    text = scratch.text = Concat(
        text, text.substr(0, text.find('/', text.find("://") + 3)),
        paths.unresolved, url.query() ? "?" : "", url.query().value_or(""));
  }
  std::vector<uint32_t>& candidates = scratch.candidates;
  search_.Find(text, candidates);
  candidates.insert(candidates.end(), unsearchable_.begin(),
                    unsearchable_.end());
  bool needs_regexes = false;
  for (const uint32_t index : candidates) {
    if (patterns_[index].form == Form::kRegex) {
      needs_regexes = true;
      continue;
    }
    URLSIEVE_TRY(budget.Spend(text.size()));
    const Coverage coverage = Covers(patterns_[index], url);
    if (coverage != Coverage::kNone) scratch.hits.push_back({index, coverage});
  }
  if (!needs_regexes) return absl::OkStatus();
  URLSIEVE_TRY(budget.Spend(text.size() * regexes_->program_size()));
  return MatchRegexes(text.substr(0, size), text.substr(size), scratch);
}

absl::Status PatternSet::MatchRegexes(std::string_view url,
                                      std::string_view other_spelling,
                                      Scratch& scratch) const {
  std::vector<int>& matches = scratch.matches;
  URLSIEVE_TRY(regexes_->Match(url, matches));
  if (!other_spelling.empty()) {
    std::vector<int> more;
    URLSIEVE_TRY(regexes_->Match(other_spelling, more));
    matches.insert(matches.end(), more.begin(), more.end());
  }
  std::ranges::sort(matches);
  for (size_t i = 0; i < matches.size(); ++i) {
    const bool twice = i + 1 < matches.size() && matches[i + 1] == matches[i];
    scratch.hits.push_back(
        {regex_patterns_[matches[i]], twice || other_spelling.empty()
                                          ? Coverage::kEveryPath
                                          : Coverage::kOnePath});
    i += twice ? 1 : 0;
  }
  return absl::OkStatus();
}

}  // namespace urlsieve::rule
