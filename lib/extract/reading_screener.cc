#include "extract/reading_screener.h"

#include <utility>

#include "base/no_throw.h"
#include "url/query_links.h"

namespace urlsieve::extract {
namespace {

// A reading that is no URL at all counts for less than a clean one.
int Gravity(const Result& result) {
  return result.verdict == Verdict::kInvalid
             ? -1
             : urlsieve::Gravity(result.verdict);
}

// Whether `url` is the target that `wrapper` spells in base64.
bool IsSpelledIn(const FoundUrl& url, const FoundUrl& wrapper) {
  return (url.encodings & ~wrapper.encodings & kBase64) != 0 &&
         url.offset - wrapper.offset < wrapper.url.size();
}

}  // namespace

bool ReadingScreener::Screen(std::span<const FoundUrl> readings,
                             Report report) {
  urls_.clear();
  query_links_.clear();
  query_link_owners_.clear();
  for (const FoundUrl& reading : readings) {
    if (reading.first && reading.may_hold_link) {
      url::AppendQueryLinks(reading.url, query_links_);
      query_link_owners_.resize(query_links_.size(), urls_.size());
    }
    urls_.push_back(reading.url);
  }
  urls_.insert(urls_.end(), query_links_.begin(), query_links_.end());
  if (results_.size() < urls_.size()) results_.resize(urls_.size());
  screener_.CheckBatch(urls_, std::span(results_).first(urls_.size()));
  FlagRedirects(readings.size());

  const FoundUrl* blocked = nullptr;  // The last such URL, and its rule.
  std::string rule;
  for (size_t at = 0; at < readings.size();) {
    size_t gravest = at;
    for (++at; at < readings.size() && !readings[at].first; ++at) {
      if (Gravity(results_[at]) > Gravity(results_[gravest])) gravest = at;
    }
    const FoundUrl& url = readings[gravest];
    Result& result = results_[gravest];
    if (result.verdict == Verdict::kInvalid) continue;
    if (result.verdict == Verdict::kBlocked) {
      if (blocked != nullptr && result.rule == rule &&
          IsSpelledIn(url, *blocked))
        continue;
      blocked = &url;
      rule = result.rule;
    }
    if (!report(url, result)) return false;
  }
  return true;
}

// Nothing says that the site does send its visitors on, so it is not blocked.
void ReadingScreener::FlagRedirects(size_t readings) {
  for (size_t i = 0; i < query_links_.size(); ++i) {
    Result& link = results_[readings + i];
    Result& owner = results_[query_link_owners_[i]];
    if ((link.verdict == Verdict::kBlocked ||
         link.verdict == Verdict::kFlagged) &&
        (owner.verdict == Verdict::kClean ||
         owner.verdict == Verdict::kAllowed)) {
      std::swap(owner, link);
      owner.verdict = Verdict::kFlagged;
      owner.reason = "a listed URL is in its query";
    }
  }
}

void TellOfFailure(const Scanner::Callback& callback,
                   const absl::Status& cause) noexcept {
  NoThrow([&] {
    callback({.url = "",
              .result = {.verdict = Verdict::kMaybe,
                         .rule = {},
                         .feeds = {},
                         .cause = cause}});
    return absl::OkStatus();
  }).IgnoreError();
}

}  // namespace urlsieve::extract
