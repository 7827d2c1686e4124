#include "location.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "output.h"
#include "urlsieve/input.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli {
namespace {

using std::chrono::milliseconds;

std::string WithDefault(const char* help, milliseconds value) {
  return absl::StrFormat("For a URL: %s (%g)", help, value.count() / 1000.0);
}

// The library refuses what is out of range, which NaN becomes too.
void SetSeconds(std::optional<double> seconds, milliseconds& target) {
  if (!seconds) return;
  target = milliseconds(std::abs(*seconds) < 1e9 ? std::llround(*seconds * 1000)
                                                 : -1);
}

absl::Status ReadHeaders(const std::string& path,
                         std::vector<std::string>& headers) {
  URLSIEVE_ASSIGN(Input input,
                  Input::Open(path, {.mode = InputOptions::Mode::kLines}));
  while (true) {
    URLSIEVE_ASSIGN(const auto lines, input.Next());
    if (lines.empty()) return absl::OkStatus();
    for (const std::string_view line : lines) {
      absl::StripAsciiWhitespace(&headers.emplace_back(line));
    }
  }
}

void PrintReloadError(const absl::Status& error) {
  PrintError(absl::UnavailableError("keeping the database in use: " +
                                    std::string(error.message())));
}

}  // namespace

void LocationOptions::Declare(Options& options) {
  options
      .Add("--ca-file", &remote_.ca_file,
           "For a URL: certificates to trust, in place of the system's")
      .ValueName("PEM");
  options.Add("--header", &remote_.headers, "For a URL: a header to send")
      .ValueName("'NAME: VALUE'");
  options
      .Add("--header-file", &header_files_,
           "For a URL: a header on each line, where ps does not show it")
      .ValueName("FILE");
  options
      .Add("--timeout", &timeout_,
           WithDefault("the wait for a block", remote_.timeout))
      .ValueName("SECONDS");
  options
      .Add("--download-timeout", &download_timeout_,
           WithDefault("the wait for the filter", remote_.download_timeout))
      .ValueName("SECONDS");
  options
      .Add("--poll-interval", &poll_interval_,
           WithDefault("how often to look for updates", remote_.poll_interval))
      .ValueName("SECONDS");
  options.Add("--cache-bytes", &remote_.cache_bytes,
              absl::StrFormat("For a URL: memory for fetched blocks (%d)",
                              remote_.cache_bytes));
  options.Add("--max-download-bytes", &remote_.max_download_bytes,
              absl::StrFormat("For a URL: the largest download (%d)",
                              remote_.max_download_bytes));
}

absl::StatusOr<RemoteOptions> LocationOptions::Remote() const {
  RemoteOptions remote = remote_;
  SetSeconds(timeout_, remote.timeout);
  SetSeconds(download_timeout_, remote.download_timeout);
  SetSeconds(poll_interval_, remote.poll_interval);
  for (const std::string& path : header_files_) {
    URLSIEVE_TRY(ReadHeaders(path, remote.headers));
  }
  return remote;
}

absl::StatusOr<Screener> LocationOptions::OpenScreener(
    const std::string& location, ScreenerOptions options) const {
  if (!IsRemote(location)) return Screener::Open(location, options);
  URLSIEVE_ASSIGN(const RemoteOptions remote, Remote());
  // Reload() sends nothing until a poll is due.
  options.reload_interval =
      std::clamp(remote.poll_interval, milliseconds(10), milliseconds(1000));
  if (!options.on_reload_error) options.on_reload_error = PrintReloadError;
  return OpenRemote(location, remote, options);
}

absl::StatusOr<Database> OpenDatabase(const std::string& location) {
  return IsRemote(location) ? OpenRemoteDatabase(location)
                            : Database::Open(location);
}

}  // namespace urlsieve::cli
