#ifndef URLSIEVE_EXTRACT_READING_SCREENER_H_
#define URLSIEVE_EXTRACT_READING_SCREENER_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "base/internal.h"
#include "extract/extractor.h"
#include "urlsieve/scanner.h"
#include "urlsieve/screener.h"

namespace urlsieve::extract {

// Screens all the readings of URLs, and gives each URL one verdict.
class URLSIEVE_INTERNAL ReadingScreener {
 public:
  // Takes a URL's gravest reading, and may move from its result. Returns false
  // to stop.
  using Report = absl::FunctionRef<bool(const FoundUrl&, Result&)>;

  explicit ReadingScreener(const Screener& screener) : screener_(screener) {}

  // Leaves out what is no URL in any reading. Returns false if it was stopped.
  bool Screen(std::span<const FoundUrl> readings, Report report);

 private:
  void FlagRedirects(size_t readings);

  const Screener& screener_;
  std::vector<std::string_view> urls_;
  std::vector<Result> results_;
  std::vector<std::string> query_links_;
  std::vector<size_t> query_link_owners_;
};

// Calls back with a kMaybe that has no URL. It needs no memory.
URLSIEVE_INTERNAL void TellOfFailure(const Scanner::Callback& callback,
                                     const absl::Status& cause) noexcept;

}  // namespace urlsieve::extract

#endif  // URLSIEVE_EXTRACT_READING_SCREENER_H_
