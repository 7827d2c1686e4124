#include "update/config.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "nearest.h"
#include "update/catalogue.h"
#include "update/freshness.h"
#include "update/key.h"
#include "update/settings.h"
#include "url/unwrap.h"
#include "urlsieve/remote.h"

namespace urlsieve::cli {
namespace {

using Path = Settings::Path;

constexpr std::chrono::hours kDefaultEvery(1);
constexpr std::chrono::seconds kLeastDefaultMaxAge = std::chrono::hours(24);
constexpr size_t kMaxNameBytes = 100;

// It becomes the name of a file, and of its parts with "/" or "#".
bool IsFeedName(std::string_view name) {
  return !name.empty() && name.size() <= kMaxNameBytes &&
         absl::ascii_isalnum(name[0]) && std::ranges::all_of(name, [](char c) {
           return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.';
         });
}

absl::Status Require(const Settings& table,
                     std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (!table.Has(key))
      return table.Error(key, Concat("`", key, "` is missing"));
  }
  return absl::OkStatus();
}

absl::Status CheckChoice(const Settings& table, std::string_view key,
                         const std::string& value,
                         const std::vector<std::string>& choices) {
  if (!table.Has(key) || std::ranges::count(choices, value) > 0)
    return absl::OkStatus();
  return table.Error(
      key, Concat("`", key, "` must be one of ", absl::StrJoin(choices, ", ")));
}

// Fills in what the table leaves out.
absl::Status TakeFromCatalogue(const Settings& table, FeedConfig& feed) {
  const auto known =
      std::ranges::find(Catalogue(), feed.name(), &CatalogueFeed::name);
  const bool has_source = table.Has("url") || feed.is_local();
  if (known == Catalogue().end()) {
    if (has_source) return absl::OkStatus();
    std::vector<std::string_view> names(Catalogue().size());
    std::ranges::transform(Catalogue(), names.begin(), &CatalogueFeed::name);
    return table.Error(
        "name", Concat(feed.name(),
                       " has no `url` or `path`, and is not in the catalogue; "
                       "the nearest there is ",
                       Nearest(feed.name(), names)));
  }
  if (feed.threat.empty()) feed.threat = known->threat;
  if (has_source) return absl::OkStatus();
  feed.download.url = known->url;
  feed.shortest_interval = known->shortest_interval;
  if (feed.options.format.empty()) feed.options.format = known->format;
  return absl::OkStatus();
}

absl::Status CheckLocal(const Settings& table) {
  for (const char* key : {"url", "every", "headers", "key_file", "key_env",
                          "plain_http", "ca_file", "timeout", "max_bytes"}) {
    if (table.Has(key))
      return table.Error(key,
                         Concat("a feed with `path` takes no `", key, "`"));
  }
  return absl::OkStatus();
}

absl::Status SettleTimes(const Settings& table, FeedConfig& feed) {
  if (!table.Has("every")) {
    feed.every = feed.shortest_interval.count() > 0 ? feed.shortest_interval
                                                    : kDefaultEvery;
  }
  if (!table.Has("max_age"))
    feed.max_age = std::max(kLeastDefaultMaxAge, 3 * feed.every);
  if (feed.every < feed.shortest_interval) {
    return table.Error("every",
                       Concat("the shortest `every` for ", feed.name(), " is ",
                              FormatSpan(feed.shortest_interval.count())));
  }
  if (feed.max_age > feed.every) return absl::OkStatus();
  return table.Error("max_age",
                     Concat("`max_age` must be longer than `every`, which is ",
                            FormatSpan(feed.every.count())));
}

absl::Status CheckDownload(const Settings& table, const FeedConfig& feed) {
  if (table.Has("key_file") && table.Has("key_env"))
    return table.Error("key_env", "give `key_file` or `key_env`, not both");
  if ((table.Has("key_file") || table.Has("key_env")) && !NeedsKey(feed)) {
    return table.Error("name", feed.name() +
                                   " has a key, but no {key} in `url` or "
                                   "`headers` to say where it goes");
  }
  if (feed.download.max_bytes == 0)
    return table.Error("max_bytes", "`max_bytes` cannot be 0");
  const absl::Status status =
      About(feed.name(), remote::CheckDownload(WithKey(feed.download, "key")));
  return status.ok() ? status : table.Error("url", FromAbsl(status.message()));
}

absl::StatusOr<FeedConfig> ReadFeed(const Settings& table) {
  FeedConfig feed;
  FeedOptions& options = feed.options;
  std::string role;
  URLSIEVE_TRY(table.ReadAll({
      {"name", &options.name},
      {"url", &feed.download.url},
      {"path", Path{&feed.path}},
      {"every", &feed.every},
      {"max_age", &feed.max_age},
      {"role", &role},
      {"format", &options.format},
      {"column", Settings::TextOrNumber{&options.column}},
      {"where", &options.where},
      {"encoding", &options.encoding},
      {"threat", &feed.threat},
      {"headers", &feed.download.headers},
      {"key_file", Path{&feed.key_file}},
      {"key_env", &feed.key_env},
      {"plain_http", &feed.download.allows_plain_http},
      {"ca_file", Path{&feed.download.ca_file}},
      {"timeout", &feed.download.timeout},
      {"max_bytes", &feed.download.max_bytes},
      {"accept_empty", &feed.guards.accept_empty},
      {"accept_shrunk", &feed.guards.accept_shrunk},
      {"accept_unread", &feed.guards.accept_unread},
  }));
  URLSIEVE_TRY(Require(table, {"name"}));
  if (!IsFeedName(feed.name())) {
    return table.Error("name",
                       "`name` must start with a letter or a digit, and have "
                       "at most 100 of those, `-`, `_` and `.`");
  }
  URLSIEVE_TRY(CheckChoice(table, "role", role,
                           {"block", "trust", "log", "allow", "protect"}));
  URLSIEVE_TRY(CheckChoice(table, "format", options.format, FeedFormats()));
  if (feed.threat.size() > 256)
    return table.Error("threat", "`threat` is longer than 256 bytes");
  options.trust = role == "trust";
  options.log = role == "log";
  options.allow = role == "allow";
  options.protect = role == "protect";
  options.is_downloaded = !feed.is_local();
  URLSIEVE_TRY(TakeFromCatalogue(table, feed));
  if (feed.is_local()) {
    URLSIEVE_TRY(CheckLocal(table));
  } else {
    URLSIEVE_TRY(SettleTimes(table, feed));
    URLSIEVE_TRY(CheckDownload(table, feed));
  }
  return feed;
}

absl::StatusOr<RehearsalConfig> ReadRehearsal(const Settings& table) {
  RehearsalConfig rehearsal;
  URLSIEVE_TRY(
      table.ReadAll({{"log", Path{&rehearsal.log}},
                     {"column", Settings::TextOrNumber{&rehearsal.column}},
                     {"max_newly_blocked", &rehearsal.max_newly_blocked}}));
  URLSIEVE_TRY(Require(table, {"log", "max_newly_blocked"}));
  return rehearsal;
}

absl::StatusOr<PublishConfig> ReadPublish(const Settings& table) {
  PublishConfig publish;
  URLSIEVE_TRY(table.ReadAll({{"folder", Path{&publish.folder}},
                              {"key_file", Path{&publish.options.key_file}},
                              {"valid_for", &publish.options.valid_for}}));
  URLSIEVE_TRY(Require(table, {"folder", "key_file"}));
  return publish;
}

}  // namespace

absl::StatusOr<Config> ReadConfig(const std::string& path) {
  URLSIEVE_ASSIGN(const Settings top, Settings::Open(path));
  Config config;
  std::vector<std::string> wrappers;
  std::vector<Settings> feeds;
  std::optional<Settings> rehearsal;
  std::optional<Settings> publish;
  URLSIEVE_TRY(top.ReadAll({{"database", Path{&config.database}},
                            {"state", Path{&config.state_folder}},
                            {"wrappers", &wrappers},
                            {"feed", &feeds},
                            {"rehearse", &rehearsal},
                            {"publish", &publish}}));
  URLSIEVE_TRY(Require(top, {"database"}));
  if (const auto parsed = url::ParseWrappers(wrappers); !parsed.ok())
    return top.Error("wrappers", FromAbsl(parsed.status().message()));
  std::string as_written;
  URLSIEVE_TRY(top.Read({"database", &as_written}));
  if (IsRemote(as_written))
    return top.Error("database", "`database` must be a file on this machine");
  if (config.state_folder.empty())
    config.state_folder = config.database + ".state";

  std::set<std::string> names;
  for (const Settings& table : feeds) {
    URLSIEVE_ASSIGN(FeedConfig feed, ReadFeed(table));
    if (!names.insert(feed.name()).second)
      return table.Error("name", "a second feed is called " + feed.name());
    config.feeds.push_back(std::move(feed));
  }
  if (std::ranges::all_of(config.feeds, &FeedOptions::overrides,
                          &FeedConfig::options)) {
    return top.Error("feed", "no [[feed]] blocks or logs");
  }
  if (rehearsal) {
    URLSIEVE_ASSIGN(config.rehearsal, ReadRehearsal(*rehearsal));
  }
  if (publish) {
    URLSIEVE_ASSIGN(config.publish, ReadPublish(*publish));
  }
  return config;
}

absl::StatusOr<std::vector<std::string>> ReadWrappersSetting(
    const std::string& path) {
  URLSIEVE_ASSIGN(const Settings top, Settings::Open(path));
  std::vector<std::string> wrappers;
  URLSIEVE_TRY(top.Read({"wrappers", &wrappers}));
  return wrappers;
}

absl::StatusOr<std::string> ReadDatabaseSetting(const std::string& path) {
  URLSIEVE_ASSIGN(const Settings top, Settings::Open(path));
  URLSIEVE_TRY(Require(top, {"database"}));
  std::string database;
  URLSIEVE_TRY(top.Read({"database", &database}));
  if (!IsRemote(database))
    URLSIEVE_TRY(top.Read({"database", Path{&database}}));
  return database;
}

}  // namespace urlsieve::cli
