// What urlsieve.toml says. See docs/updating.md.
#ifndef URLSIEVE_TOOLS_UPDATE_CONFIG_H_
#define URLSIEVE_TOOLS_UPDATE_CONFIG_H_

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "remote/download.h"
#include "urlsieve/compiler.h"
#include "urlsieve/publish.h"

namespace urlsieve::cli {

struct FeedConfig {
  const std::string& name() const { return options.name; }
  bool is_local() const { return !path.empty(); }

  FeedOptions options;
  CompilerOptions guards;
  std::string threat;
  std::string path;
  remote::DownloadOptions download;  // With kKeyMark in place of the key.
  std::string key_file;
  std::string key_env;
  std::chrono::seconds every = {};
  std::chrono::seconds shortest_interval = {};  // That its publisher allows.
  std::chrono::seconds max_age = {};            // Zero for no limit.
};

struct RehearsalConfig {
  std::string log;
  std::string column;
  uint64_t max_newly_blocked = 0;
};

struct PublishConfig {
  std::string folder;
  PublishOptions options;
};

// Its paths are absolute.
struct Config {
  std::string database;
  std::string state_folder;
  std::vector<FeedConfig> feeds;
  std::optional<RehearsalConfig> rehearsal;
  std::optional<PublishConfig> publish;
};

// Errors name the file and the line. No key is read yet.
absl::StatusOr<Config> ReadConfig(const std::string& path);

// Each reads that one setting, so that a mistake in a feed stops no screening.
absl::StatusOr<std::vector<std::string>> ReadWrappersSetting(
    const std::string& path);
absl::StatusOr<std::string> ReadDatabaseSetting(const std::string& path);

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_UPDATE_CONFIG_H_
