#include "screening.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "output.h"
#include "urlsieve/compiler.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli {
namespace {

bool HasBase(const ScreeningOptions& options) {
  return !options.database.empty() || !options.bit_file.empty();
}

absl::StatusOr<Database> CompileLists(const ScreeningOptions& options) {
  std::vector<FeedFile> files = options.Lists();
  for (FeedFile& file : files) {
    file.options.column = options.list_column;
    file.options.column_is_fallback = true;
  }
  // An override list may well be empty for now. The only list may not.
  Compiler compiler({.accept_empty = HasBase(options)});
  URLSIEVE_TRY(compiler.AddFiles(files));
  URLSIEVE_ASSIGN(Compiled compiled, std::move(compiler).Build());
  for (const FeedReport& feed : compiled.report.feeds) {
    const auto tell = [&feed](const std::string& what, uint64_t line,
                              const std::string& why) {
      PrintError(absl::InvalidArgumentError(absl::StrCat(
          feed.source, ": ", what, ", from line ", line, ": ", why)));
    };
    for (const auto& [reason, count, examples] : feed.skipped) {
      tell("skipped " + WithCommas(count), examples.at(0).line, reason);
    }
    for (const auto& [reason, count, examples] : feed.warnings) {
      tell("warning for " + WithCommas(count), examples.at(0).line, reason);
    }
    if (!feed.held_back.empty()) {
      tell("held back " + WithCommas(feed.held_back.size()),
           feed.held_back[0].line,
           "name the list with --trust as well to restore them");
    }
  }
  return std::move(compiled.database);
}

}  // namespace

void ScreeningOptions::Declare(Options& options) {
  const Option database_option =
      options
          .Add("-d,--database", &database,
               "A compiled database, or its HTTP(S) URL")
          .ValueName("DB");
  options
      .Add("--bit-file", &bit_file,
           "A headerless Bloom filter, in place of a database")
      .ValueName("FILE")
      .Excludes(database_option);
  options.Add("--block", &block_lists, "A list of further rules to block")
      .ValueName("FEED");
  roles.Declare(options);
  const Option filter_only =
      options.Add("--filter-only", &screener_options.filter_only,
                  "Confirm nothing: what the filter passes is maybe");
  options
      .Add("--preload", &screener_options.preload,
           "Hold the exact rules in memory")
      .Excludes(filter_only);
  location.Declare(options);
}

std::vector<FeedFile> ScreeningOptions::Lists() const {
  std::vector<FeedFile> files;
  files.reserve(block_lists.size());
  for (const std::string& path : block_lists)
    files.push_back({path, {.trust = true}});
  for (FeedFile& file : roles.Files()) files.push_back(std::move(file));
  return files;
}

absl::Status ScreeningOptions::CheckHasRules() const {
  const auto lists_urls = [](const FeedFile& file) {
    return !file.options.overrides();
  };
  if (HasBase(*this) || std::ranges::any_of(Lists(), lists_urls))
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      "nothing to screen against: give -d, --block, --log or --bit-file");
}

absl::StatusOr<Screener> ScreeningOptions::Open() const {
  URLSIEVE_TRY(CheckHasRules());
  if (!HasBase(*this)) {
    URLSIEVE_ASSIGN(const Database lists, CompileLists(*this));
    return Screener(lists, screener_options);
  }
  URLSIEVE_ASSIGN(Screener screener,
                  bit_file.empty()
                      ? location.OpenScreener(database, screener_options)
                      : Screener::OpenBitFile(bit_file));
  URLSIEVE_TRY(ReloadLists(screener));
  return screener;
}

absl::Status ScreeningOptions::ReloadLists(Screener& screener) const {
  if (Lists().empty()) return absl::OkStatus();
  URLSIEVE_ASSIGN(const Database lists, CompileLists(*this));
  if (HasBase(*this)) return screener.SetOverrides(lists);
  screener.SetDatabase(lists);
  return absl::OkStatus();
}

}  // namespace urlsieve::cli
