#include "squid/live_screener.h"

#include <sys/stat.h>

#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include "urlsieve/status_macros.h"

namespace urlsieve::cli::squid {
namespace {

std::vector<std::string> ListsAnd(const ScreeningOptions& options,
                                  std::vector<std::string> paths) {
  for (const FeedFile& list : options.Lists()) paths.push_back(list.path);
  return paths;
}

std::optional<std::time_t> TimeWritten(const std::string& path) {
  struct stat info{};
  if (stat(path.c_str(), &info) != 0) return std::nullopt;
  return info.st_mtime;
}

}  // namespace

// The database's watch takes in the lists, since opening needs them all.
LiveScreener::LiveScreener(ScreeningOptions options)
    : options_(std::move(options)),
      database_{
          Watch(ListsAnd(options_, {options_.database, options_.bit_file}),
                std::chrono::seconds(1))},
      lists_{Watch(ListsAnd(options_, {}))} {
  // A screener that follows a server also reloads by itself.
  options_.screener_options.on_reload_error =
      [this](const absl::Status& error) {
        ++failures_;
        PrintError(error);
      };
  Note(LoadDatabase(), database_);
  database_thread_ = Repeat(Watch::kTick, [this] {
    if (database_.watch.Due()) Note(LoadDatabase(), database_);
  });
  if (options_.Lists().empty()) return;
  lists_thread_ = Repeat(Watch::kTick, [this] {
    if (is_open_ && lists_.watch.Due()) Note(LoadLists(), lists_);
  });
}

absl::Status LiveScreener::LoadDatabase() {
  const std::optional<std::time_t> written = TimeWritten(options_.database);
  if (!is_open_) {
    URLSIEVE_ASSIGN(screener_, options_.Open());
  } else if (options_.database.empty()) {
    return absl::OkStatus();
  } else {
    URLSIEVE_TRY(screener_->Reload().status());
  }
  // The screener may have taken up a server's new database by itself.
  const std::optional<Database> database = screener_->database();
  const uint64_t id = database ? database->info().id : 0;
  const bool is_new = std::exchange(database_id_, id) != id;
  if (is_new || written) database_time_ = written.value_or(std::time(nullptr));
  if (is_new && is_open_) ++reloads_;
  is_open_ = true;
  return absl::OkStatus();
}

absl::Status LiveScreener::LoadLists() {
  URLSIEVE_TRY(options_.ReloadLists(*screener_));
  if (options_.database.empty()) database_time_ = std::time(nullptr);
  ++reloads_;
  return absl::OkStatus();
}

void LiveScreener::Note(const absl::Status& outcome, Watched& watched) {
  if (!outcome.ok()) ++failures_;
  watched.log.Note(outcome);
  watched.watch.NoteReading(outcome.ok());
}

}  // namespace urlsieve::cli::squid
