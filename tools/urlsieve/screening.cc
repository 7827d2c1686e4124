#include "screening.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/file.h"
#include "base/status.h"
#include "compile/list_source.h"
#include "failure_log.h"
#include "live/file_source.h"
#include "live/reloader.h"
#include "output.h"
#include "update/freshness.h"
#include "update/usual_places.h"
#include "urlsieve/compiler.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli {
namespace {

bool HasBase(const ScreeningOptions& options) {
  return !options.database.empty() || !options.bit_file.empty();
}

void PrintRemarks(const CompileReport& report,
                  std::span<const std::string> cleared) {
  for (const std::string& list : cleared)
    PrintError(absl::NotFoundError(
        list + ": has been cleared, and lists nothing now"));
  for (const FeedReport& feed : report.feeds) {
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
}

// Those that can be read only once come apart, so that the others are followed.
absl::Status FollowLists(const ScreeningOptions& options, bool is_following,
                         live::Reloader& reloader) {
  std::vector<FeedFile> groups[2];
  for (FeedFile& file : options.Lists()) {
    file.options.column = options.list_column;
    file.options.column_is_fallback = true;
    groups[is_following && live::IsStream(file.path) ? 1 : 0].push_back(
        std::move(file));
  }
  for (std::vector<FeedFile>& files : groups) {
    if (files.empty()) continue;
    // An override list may well be empty for now. The only list may not.
    URLSIEVE_TRY(reloader.Follow(
        ListSource(std::move(files), HasBase(options), PrintRemarks)));
  }
  return absl::OkStatus();
}

absl::Status CheckHasRules(const ScreeningOptions& options) {
  const auto lists_urls = [](const FeedFile& file) {
    return !file.options.overrides();
  };
  if (HasBase(options) || std::ranges::any_of(options.Lists(), lists_urls))
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      "nothing to screen against: give -d, --block, --log or --bit-file, or "
      "run `urlsieve init`");
}

}  // namespace

void ScreeningOptions::Declare(Options& options) {
  const Option database_option = options
                                     .Add("-d,--database", &database,
                                          "A compiled database, or its HTTP(S) "
                                          "URL; by default the configured one")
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
  options
      .Add("--wrapper", &screener_options.wrappers,
           "A link wrapper to undo, such as 'gateway.example/go?u={url}'")
      .ValueName("FORM");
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

absl::StatusOr<ScreenerOptions> ScreeningOptions::WithConfiguredWrappers()
    const {
  ScreenerOptions options = screener_options;
  if (const std::string config = UsualConfig(); !config.empty()) {
    URLSIEVE_ASSIGN(const auto configured, ReadWrappersSetting(config));
    options.wrappers.append_range(configured);
  }
  return options;
}

absl::StatusOr<Screener> ScreeningOptions::Open(Reloading reloading) const {
  if (HasBase(*this) || UsualConfig().empty()) return OpenAsGiven(reloading);
  ScreeningOptions configured = *this;
  URLSIEVE_ASSIGN(configured.database, DatabaseOrUsual(""));
  if (reloading != Reloading::kKeepTrying && !IsRemote(configured.database)) {
    URLSIEVE_TRY(WithUpdateAdvice(
        About(configured.database, File::Open(configured.database).status())));
  }
  return configured.OpenAsGiven(reloading);
}

absl::StatusOr<Screener> ScreeningOptions::OpenAsGiven(
    Reloading reloading) const {
  URLSIEVE_TRY(CheckHasRules(*this));
  URLSIEVE_TRY(location.CheckAreUsed({database}));
  const bool is_following = reloading != Reloading::kNever;
  URLSIEVE_ASSIGN(ScreenerOptions options, WithConfiguredWrappers());
  options.keep_trying = reloading == Reloading::kKeepTrying;
  options.on_reload_error =
      [log = std::make_shared<FailureLog>()](const absl::Status& error) {
        log->Note(error);
      };
  if (is_following) options.reload_interval = location.Tick();

  Screener screener = live::Access::NewScreener(options);
  URLSIEVE_ASSIGN(live::Reloader* const reloader,
                  live::Access::ReloaderOf(screener));
  if (!bit_file.empty())
    URLSIEVE_TRY(reloader->Follow(live::BitFile(bit_file)));
  if (!database.empty()) {
    URLSIEVE_ASSIGN(auto source, location.SourceOf(database));
    URLSIEVE_TRY(reloader->Follow(
        std::move(source),
        IsRemote(database) ? location.Tick() : std::chrono::milliseconds()));
  }
  URLSIEVE_TRY(FollowLists(*this, is_following, *reloader));
  if (const std::optional<Database> opened = screener.database())
    WarnIfStale(opened->info());
  return screener;
}

}  // namespace urlsieve::cli
