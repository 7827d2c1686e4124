#include "location.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "live/file_source.h"
#include "live/reloader.h"
#include "output.h"
#include "remote/sources.h"
#include "update/freshness.h"
#include "update/usual_places.h"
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

}  // namespace

// A header file may turn up late, as any other file may.
class LocationOptions::OnceHeadersAreRead : public live::Source {
 public:
  OnceHeadersAreRead(std::string url, const LocationOptions& options,
                     std::string name)
      : url_(std::move(url)),
        remote_(options.WithTimes()),
        header_files_(options.header_files_),
        name_(std::move(name)) {}

  std::string name() const override { return name_; }
  bool IsDue(Urge urge) override {
    return source_ ? source_->IsDue(urge) : urge != Urge::kNone;
  }

  absl::Status Load(bool preload, live::Version& version) override {
    if (source_ == nullptr) {
      RemoteOptions remote = remote_;
      for (const std::string& path : header_files_)
        URLSIEVE_TRY(ReadHeaders(path, remote.headers));
      URLSIEVE_ASSIGN(source_, remote::NewSource(url_, remote));
    }
    return source_->Load(preload, version);
  }

 private:
  const std::string url_;
  const RemoteOptions remote_;
  const std::vector<std::string> header_files_;
  const std::string name_;
  std::unique_ptr<live::Source> source_;
};

void LocationOptions::Declare(Options& options) {
  options
      .Add("--public-key", &remote_.public_key_files,
           "For the URL of a published folder: a key that may sign it")
      .ValueName("NAME.pub");
  options
      .Add("--cache-dir", &remote_.cache_dir,
           "For the URL of a published folder: where to keep a copy")
      .IsOutput()
      .ValueName("DIR");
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

RemoteOptions LocationOptions::WithTimes() const {
  RemoteOptions remote = remote_;
  SetSeconds(timeout_, remote.timeout);
  SetSeconds(download_timeout_, remote.download_timeout);
  SetSeconds(poll_interval_, remote.poll_interval);
  return remote;
}

absl::StatusOr<std::unique_ptr<live::Source>> LocationOptions::SourceOf(
    const std::string& location) const {
  if (!IsRemote(location)) return live::DatabaseFile(location);
  URLSIEVE_ASSIGN(auto source, remote::NewSource(location, WithTimes()));
  if (header_files_.empty()) return source;
  return std::make_unique<OnceHeadersAreRead>(location, *this, source->name());
}

milliseconds LocationOptions::Tick() const {
  return std::clamp(WithTimes().poll_interval, milliseconds(10),
                    milliseconds(200));
}

absl::StatusOr<Database> LocationOptions::OpenDatabase(
    const std::string& location) const {
  URLSIEVE_ASSIGN(const auto source, SourceOf(location));
  live::Version version;
  absl::Status status = source->Load(/*preload=*/false, version);
  if (version.rules == nullptr || !version.unreliable.ok()) return status;
  if (!status.ok()) PrintError(status);
  if (SourceStatus{.valid_until = version.valid_until}.is_stale())
    PrintError(live::Stale(source->name()));
  WarnIfStale(version.rules->info());
  return db::Access::DatabaseOf(std::move(version.rules));
}

absl::StatusOr<Database> LocationOptions::OpenOnlyDatabase(
    const std::string& location) const {
  URLSIEVE_ASSIGN(const std::string chosen, DatabaseOrUsual(location));
  URLSIEVE_TRY(CheckAreUsed({chosen}));
  absl::StatusOr<Database> database = OpenDatabase(chosen);
  if (!database.ok() && location.empty())
    return WithUpdateAdvice(database.status());
  return database;
}

absl::Status LocationOptions::CheckAreUsed(
    std::initializer_list<std::string_view> locations) const {
  // The others do no harm, but a user relies on these.
  if ((remote_.public_key_files.empty() && remote_.cache_dir.empty()) ||
      std::ranges::any_of(locations, IsRemote)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      "--public-key and --cache-dir are for the URL of a published folder");
}

void DeclareOnlyDatabase(Options& options, std::string& location) {
  const Option argument = options.Add(
      "DB", &location, "A compiled database; by default the configured one");
  options.Add("-d,--database", &location, "The same as DB")
      .ValueName("DB")
      .Excludes(argument);
}

}  // namespace urlsieve::cli
