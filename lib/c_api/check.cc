// Checks and their results. The C forms must cost next to nothing.
#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "c_api/handles.h"
#include "c_api/result_view.h"

using urlsieve::Result;
using urlsieve::Verdict;
using urlsieve::c_api::ToC;

struct urlsieve_results {
  // These only grow, so that a check seldom allocates.
  std::vector<Result> items = std::vector<Result>(1);
  std::vector<std::string_view> urls;
  size_t count = 0;  // Of the items that the last check filled in.
  // Of those that have been asked for since, by index.
  std::map<size_t, urlsieve::c_api::ResultView> views;

  void Clear() {
    count = 0;
    if (!views.empty()) views.clear();
  }
};

namespace {

constexpr urlsieve_result kMissing = {
    URLSIEVE_MAYBE,
    "",
    nullptr,
    0,
    "no result: a NULL argument, an index out of range, or no memory",
    "",
    nullptr,
    0,
    {}};
constexpr urlsieve_result kClean = {URLSIEVE_CLEAN, "", nullptr, 0, "", "",
                                    nullptr,        0,  {}};

urlsieve_verdict Keep(Result&& result, urlsieve_results* results) {
  const Verdict verdict = result.verdict;
  if (results != nullptr) {
    // All clean results are alike.
    Result& kept = results->items.front();
    if (verdict != Verdict::kClean || kept.verdict != Verdict::kClean)
      kept = std::move(result);
    results->count = 1;
  }
  return ToC(verdict);
}

void CheckBatch(const urlsieve::Screener& screener,
                std::span<const urlsieve_text> urls, urlsieve_verdict* verdicts,
                urlsieve_results& results) {
  const size_t count = urls.size();
  if (results.items.size() < count) results.items.resize(count);
  if (results.urls.size() < count) results.urls.resize(count);
  std::ranges::transform(urls, results.urls.begin(), [](urlsieve_text url) {
    return std::string_view(url.data, url.size);
  });
  const std::span items = std::span(results.items).first(count);
  screener.CheckBatch(std::span(results.urls).first(count), items);
  std::ranges::transform(items, verdicts,
                         [](const Result& item) { return ToC(item.verdict); });
  results.count = count;
}

}  // namespace

const char* urlsieve_verdict_name(urlsieve_verdict verdict) {
  if (static_cast<unsigned>(verdict) > URLSIEVE_FLAGGED) return "";
  return urlsieve::VerdictName(static_cast<Verdict>(verdict)).data();
}

urlsieve_verdict urlsieve_check(const urlsieve_screener* screener,
                                const char* url, size_t size,
                                urlsieve_results* results) {
  if (results != nullptr) results->Clear();
  if (screener == nullptr || (url == nullptr && size > 0)) {
    return URLSIEVE_MAYBE;
  }
  return Keep(screener->screener.Check({url, size}), results);
}

bool urlsieve_try_check(const urlsieve_screener* screener, const char* url,
                        size_t size, urlsieve_verdict* verdict,
                        urlsieve_results* results) {
  if (results != nullptr) results->Clear();
  if (verdict == nullptr) return false;
  *verdict = URLSIEVE_MAYBE;
  if (screener == nullptr || (url == nullptr && size > 0)) return true;
  std::optional<Result> result = screener->screener.TryCheck({url, size});
  if (!result) return false;
  *verdict = Keep(*std::move(result), results);
  return true;
}

void urlsieve_check_batch(const urlsieve_screener* screener,
                          const urlsieve_text* urls, size_t count,
                          urlsieve_verdict* verdicts,
                          urlsieve_results* results) {
  if (results != nullptr) results->Clear();
  if (verdicts == nullptr) return;
  const auto give_up = [&] { std::fill_n(verdicts, count, URLSIEVE_MAYBE); };
  if (screener == nullptr || urls == nullptr) return give_up();
  try {
    if (results != nullptr) {
      CheckBatch(screener->screener, {urls, count}, verdicts, *results);
    } else {
      urlsieve_results scratch;
      CheckBatch(screener->screener, {urls, count}, verdicts, scratch);
    }
  } catch (...) {
    give_up();
  }
}

urlsieve_error* urlsieve_results_new(urlsieve_results** results) {
  return urlsieve::c_api::Create(results, [] {
    return absl::StatusOr<urlsieve_results>(urlsieve_results());
  });
}

void urlsieve_results_free(urlsieve_results* results) { delete results; }

const urlsieve_result* urlsieve_results_get(urlsieve_results* results,
                                            size_t index) {
  if (results == nullptr || index >= results->count) return &kMissing;
  try {
    const Result& result = results->items[index];
    if (result.verdict == Verdict::kClean && result.listings.empty())
      return &kClean;
    const auto found = results->views.find(index);
    if (found != results->views.end()) return found->second.get();
    return results->views.try_emplace(index, result).first->second.get();
  } catch (...) {
    return &kMissing;
  }
}
