// Follows the versions of a published file.
#include "urlsieve/remote.h"

#include <algorithm>
#include <deque>
#include <memory>
#include <utility>

#include "absl/strings/match.h"
#include "base/status.h"
#include "db/header.h"
#include "db/reader.h"
#include "db/storage.h"
#include "live/origin.h"
#include "remote/backoff.h"
#include "remote/client.h"
#include "remote/remote_storage.h"

namespace urlsieve {
namespace remote {
namespace {

// nginx makes its ETag of the file's size and time in seconds, which two
// versions can share. So one poll in this many reads the header regardless.
constexpr int kPollsPerHeader = 3;
// After a bad block proved to be no new version, the next has to wait.
constexpr std::chrono::seconds kRecheckInterval(1);
constexpr size_t kVersionsRemembered = 4;

class AtUrl : public live::Origin {
 public:
  explicit AtUrl(const Endpoint& endpoint)
      : client_(std::make_shared<Client>(endpoint)) {}

  std::string name() const override { return client_->endpoint().address.name; }

  absl::StatusOr<std::unique_ptr<db::Storage>> OpenIfChanged() override {
    const bool is_suspect = accepted_ != nullptr &&
                            Clock::now() >= next_recheck_ &&
                            accepted_->is_suspect.exchange(false);
    if (!is_suspect && Clock::now() < next_poll_) return nullptr;
    const bool trusts_etag = !is_suspect && ++polls_ % kPollsPerHeader != 0;
    auto storage = Poll(trusts_etag);
    next_poll_ = Clock::now() + options().poll_interval;
    if (is_suspect) next_recheck_ = Clock::now() + kRecheckInterval;
    return storage;
  }

  void Accept() override {
    accepted_ = opened_;
    accepted_etag_ = opened_etag_;
    next_recheck_ = {};
  }

 private:
  const RemoteOptions& options() const { return client_->endpoint().options; }

  absl::StatusOr<std::unique_ptr<db::Storage>> Poll(bool trusts_etag) {
    Exchange start{.size = db::kStartBytes,
                   .unless_etag = trusts_etag ? accepted_etag_ : ""};
    client_->Run({&start, 1});
    URLSIEVE_TRY(start.status);
    if (start.is_unchanged) return nullptr;
    if (accepted_ != nullptr && start.body == accepted_->header) {
      accepted_etag_ = start.etag;
      return nullptr;
    }
    accepted_etag_.clear();

    URLSIEVE_ASSIGN(const db::Header header,
                    db::Header::Parse(start.body, start.file_size));
    URLSIEVE_TRY(CheckDownloadSize(header.blocks_offset, options()));
    URLSIEVE_TRY(AdmitDownload(header.id));

    opened_ = std::make_shared<Version>();
    opened_->header = std::move(start.body);
    opened_->file_size = start.file_size;
    opened_etag_ = std::move(start.etag);
    return RemoteStorage(client_, opened_);
  }

  // A version comes up again if it failed to load, or if a CDN's nodes differ
  // on which is current. A fleet must not download it over and over.
  absl::Status AdmitDownload(uint64_t version) {
    if (std::ranges::count(downloaded_, version) == 0) {
      if (downloaded_.size() == kVersionsRemembered) downloaded_.pop_front();
      downloaded_.push_back(version);
      repeats_.Reset();
    } else if (repeats_.IsPaused()) {
      return absl::UnavailableError(
          "the server's version failed to load or keeps changing back, and "
          "will be tried again later");
    } else {
      repeats_.Pause();
    }
    return absl::OkStatus();
  }

  const std::shared_ptr<Client> client_;
  std::shared_ptr<Version> opened_;
  std::shared_ptr<Version> accepted_;
  std::string opened_etag_;
  std::string accepted_etag_;

  uint64_t polls_ = 0;
  Clock::time_point next_poll_;
  Clock::time_point next_recheck_;
  std::deque<uint64_t> downloaded_;
  Backoff repeats_{std::chrono::seconds(2), std::chrono::minutes(5)};
};

// Opening takes several requests, and the file may be replaced between them.
template <typename T, typename Open>
absl::StatusOr<T> OpenAt(const std::string& url, const RemoteOptions& options,
                         const Open& open) {
  URLSIEVE_ASSIGN(const Endpoint endpoint, Endpoint::Make(url, options));
  absl::StatusOr<T> opened = open(std::make_unique<AtUrl>(endpoint));
  if (absl::IsAborted(opened.status()) || absl::IsDataLoss(opened.status())) {
    return open(std::make_unique<AtUrl>(endpoint));
  }
  return opened;
}

}  // namespace
}  // namespace remote

bool IsRemote(std::string_view location) {
  return absl::StartsWithIgnoreCase(ToAbsl(location), "http://") ||
         absl::StartsWithIgnoreCase(ToAbsl(location), "https://");
}

absl::StatusOr<Screener> OpenRemote(const std::string& url,
                                    const RemoteOptions& remote,
                                    const ScreenerOptions& options) {
  return remote::OpenAt<Screener>(url, remote, [&](auto origin) {
    return live::Access::Follow(std::move(origin), options);
  });
}

absl::StatusOr<Database> OpenRemoteDatabase(const std::string& url,
                                            const RemoteOptions& remote) {
  URLSIEVE_ASSIGN(
      db::Reader::Shared reader,
      remote::OpenAt<db::Reader::Shared>(url, remote, [](auto origin) {
        return live::LoadIfChanged(*origin, /*preload=*/false);
      }));
  return db::Access::DatabaseOf(std::move(reader));
}

}  // namespace urlsieve
