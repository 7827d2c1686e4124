#include "screening.h"

#include <utility>

#include "output.h"
#include "urlsieve/compiler.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli {
namespace {

bool HasBase(const ScreeningOptions& options) {
  return !options.database.empty() || !options.bit_file.empty();
}

absl::StatusOr<Database> CompileLists(const ScreeningOptions& options) {
  std::vector<FeedFile> files;
  for (const bool allow : {false, true}) {
    for (const std::string& path :
         allow ? options.allow_lists : options.block_lists) {
      files.push_back({path,
                       {.allow = allow,
                        .column = options.list_column,
                        .column_is_fallback = true}});
    }
  }
  // An override list may well be empty for now. The only list may not.
  Compiler compiler({.accept_empty = HasBase(options)});
  URLSIEVE_TRY(compiler.AddFiles(files));
  URLSIEVE_ASSIGN(Compiled compiled, std::move(compiler).Build());
  for (const FeedReport& feed : compiled.report.feeds) {
    for (const Remark& skipped : feed.skipped) {
      PrintError(absl::InvalidArgumentError(
          feed.source + ": skipped " + WithCommas(skipped.count) +
          ", from line " + std::to_string(skipped.examples.at(0).line) + ": " +
          skipped.reason));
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
  options.Add("--allow", &allow_lists, "A list of rules to allow")
      .ValueName("FEED");
  const Option filter_only =
      options.Add("--filter-only", &screener_options.filter_only,
                  "Confirm nothing: what the filter passes is maybe");
  options
      .Add("--preload", &screener_options.preload,
           "Hold the exact rules in memory")
      .Excludes(filter_only);
  location.Declare(options);
}

absl::StatusOr<Screener> ScreeningOptions::Open() const {
  if (!HasBase(*this)) {
    if (block_lists.empty()) {
      return absl::InvalidArgumentError(
          "nothing to screen against: give -d, --block or --bit-file");
    }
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
  if (block_lists.empty() && allow_lists.empty()) return absl::OkStatus();
  URLSIEVE_ASSIGN(const Database lists, CompileLists(*this));
  if (HasBase(*this)) return screener.SetOverrides(lists);
  screener.SetDatabase(lists);
  return absl::OkStatus();
}

}  // namespace urlsieve::cli
