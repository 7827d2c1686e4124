#include "update/updater.h"

#include <algorithm>
#include <atomic>
#include <ctime>
#include <deque>
#include <filesystem>
#include <future>
#include <utility>

#include "base/replace_file.h"
#include "base/status.h"
#include "compile/output_path.h"
#include "db/open_verified.h"
#include "update/feed.h"
#include "update/freshness.h"
#include "update/merge.h"
#include "update/state.h"
#include "urlsieve/compare.h"

namespace urlsieve::cli {
namespace {

constexpr size_t kDownloadsAtOnce = 16;
constexpr std::chrono::milliseconds kProgressTick(100);

// A time in the database or in the manifest is renewed once it is behind by
// this part of the span for which it holds. Renewing it on each run would have
// every edge load a database that has not changed.
constexpr int64_t kRenewalsPerSpan = 8;

bool NeedsRenewal(int64_t written, int64_t actual, int64_t span) {
  return actual < written || actual - written > span / kRenewalsPerSpan;
}

// Whether edges must be told `actual`. A failing feed's time is kept exact, so
// that it goes stale there neither early nor late.
bool NeedsRenewal(const Freshness* written, const Freshness& actual) {
  if (written == nullptr || written->max_age != actual.max_age ||
      written->error.empty() != actual.error.empty()) {
    return true;
  }
  const bool is_exact = !actual.error.empty() || written->fetched_at == 0;
  return (is_exact || actual.max_age != 0) &&
         NeedsRenewal(written->fetched_at, actual.fetched_at,
                      is_exact ? 0 : actual.max_age);
}

template <typename T, typename Describe>
T Await(std::future<T> work, Progress& progress, const Describe& describe) {
  while (work.wait_for(kProgressTick) != std::future_status::ready) {
    if (progress.Due()) progress.Show(describe());
  }
  return work.get();
}

absl::StatusOr<Database> Opened(const absl::StatusOr<db::Image>& image) {
  URLSIEVE_TRY(image.status());
  return Database::FromBytes(image->Joined());
}

class Updater {
 public:
  Updater(const Config& config, const UpdateOptions& options)
      : config_(config), options_(options), folder_(config.state_folder) {}

  absl::StatusOr<UpdateReport> Run() {
    // Whatever fails here, CheckOutputPath() names the cause.
    std::error_code error;
    std::filesystem::create_directories(
        std::filesystem::path(config_.database).parent_path(), error);
    URLSIEVE_TRY(CheckOutputPath(config_.database));
    URLSIEVE_ASSIGN(
        const Descriptor turn,
        Await(std::async(std::launch::async, &StateFolder::TakeTurn, &folder_),
              progress_, [] { return "waiting for another update"; }));
    Load();
    const std::vector<Feed*> due = FetchAndCompile();
    report_.database = WriteDatabase(TakeCandidates());
    if (report_.database.ok()) {
      ForgetOtherFeeds();
      if (config_.publish) report_.publication = PublishDatabase();
    }
    state_.error =
        std::string((report_.database.ok() ? report_.publication
                                           : report_.database.status())
                        .message());
    report_.bookkeeping.Update(folder_.Save(state_));
    for (const Feed& feed : feeds_) {
      report_.feeds.push_back(
          {feed.config().name(), std::ranges::count(due, &feed) > 0,
           feed.has_changed(),
           feed.copy() ? std::optional(feed.copy()->info()) : std::nullopt,
           feed.freshness()});
    }
    return std::move(report_);
  }

 private:
  void Load() {
    now_ = std::time(nullptr);
    state_ = folder_.Load();
    if (absl::StatusOr<Database> opened = db::OpenVerified(config_.database);
        opened.ok()) {
      database_ = *std::move(opened);
    }
    for (const FeedConfig& feed : config_.feeds) {
      FeedState& state = state_.feeds[feed.name()];
      std::optional<Database> copy = folder_.LoadCopy(feed.name());
      if (!copy) {
        copy = Salvage(feed);
        state.copy = {};
      }
      // With the copy or the state lost, the database still knows the age.
      const Freshness* written = WrittenFreshness(feed);
      if (state.copy.fetched_at == 0 && written != nullptr)
        state.copy.fetched_at = written->fetched_at;
      feeds_.emplace_back(
          feed, state, std::move(copy),
          std::ranges::count(options_.accepted, feed.name()) > 0, now_);
    }
  }

  const Freshness* WrittenFreshness(const FeedConfig& feed) const {
    return database_ ? FreshnessOf(database_->info(), feed.name()) : nullptr;
  }

  // A copy that has been lost is still in the database.
  std::optional<Database> Salvage(const FeedConfig& feed) {
    if (!database_ || RulesOf(database_->info(), feed.name()) == 0) return {};
    const MergeInput input{&feed, database_};
    const absl::StatusOr<db::Image> image =
        Merge({&input, 1}, kFilterOfCopy, progress_);
    if (!image.ok()) return {};
    std::string bytes = image->Joined();
    report_.bookkeeping.Update(folder_.SaveCopy(feed.name(), bytes));
    absl::StatusOr<Database> copy = Database::FromBytes(std::move(bytes));
    if (!copy.ok()) return {};
    return *std::move(copy);
  }

  // Returns the feeds that were due.
  std::vector<Feed*> FetchAndCompile() {
    std::vector<Feed*> due;
    for (Feed& feed : feeds_) {
      if (feed.IsDue(options_.force)) due.push_back(&feed);
    }
    std::atomic<uint64_t> bytes = 0;
    std::vector<std::future<void>> fetches;
    for (size_t i = 0; i < due.size(); ++i) {
      while (fetches.size() < std::min(due.size(), i + kDownloadsAtOnce)) {
        fetches.push_back(std::async(std::launch::async, &Feed::Fetch,
                                     due[fetches.size()], std::ref(bytes)));
      }
      Await(std::move(fetches[i]), progress_, [&] {
        return Concat(WithCommas(bytes), " bytes downloaded, waiting for ",
                      due[i]->config().name());
      });
      due[i]->Compile(progress_);
    }
    return due;
  }

  static MergeInput InputOf(const Feed& feed) {
    if (!feed.candidate()) return InputOfCopy(feed);
    return {&feed.config(), feed.candidate(), feed.candidate_freshness()};
  }

  static MergeInput InputOfCopy(const Feed& feed) {
    return {&feed.config(), feed.copy(), feed.freshness()};
  }

  std::vector<MergeInput> Inputs(MergeInput (*input_of)(const Feed&)) const {
    std::vector<MergeInput> inputs(feeds_.size());
    std::ranges::transform(feeds_, inputs.begin(), input_of);
    return inputs;
  }

  // Keeps the candidates that can be merged and pass the rehearsal. Returns the
  // new database if that is all of them, as it nearly always is.
  std::optional<db::Image> TakeCandidates() {
    if (std::ranges::none_of(feeds_, [](const Feed& feed) {
          return feed.candidate().has_value();
        })) {
      return std::nullopt;
    }
    absl::StatusOr<db::Image> image = Merge(Inputs(InputOf), {}, progress_);
    bool is_whole = image.ok();
    if (is_whole && Rehearses()) {
      is_whole = database_ && Rehearse(*database_, Opened(image)).ok();
    }
    if (!is_whole) TurnAwayCandidatesToBlame();
    for (Feed& feed : feeds_) {
      if (!feed.candidate()) continue;
      feed.Keep(folder_);
      is_whole &= feed.has_changed();
    }
    if (!is_whole) return std::nullopt;
    return *std::move(image);
  }

  // The first database has nothing to be compared with.
  bool Rehearses() const { return config_.rehearsal && HasBlockingCopy(); }

  bool HasBlockingCopy() const {
    return std::ranges::any_of(feeds_, [](const Feed& feed) {
      return feed.copy() && !feed.config().options.overrides();
    });
  }

  // Adds them one at a time, so that each is judged by what it alone does.
  void TurnAwayCandidatesToBlame() {
    std::vector<MergeInput> inputs = Inputs(InputOfCopy);
    absl::StatusOr<Database> before = Opened(Merge(inputs, {}, progress_));
    for (size_t i = 0; i < feeds_.size(); ++i) {
      Feed& feed = feeds_[i];
      if (!feed.candidate()) continue;
      inputs[i] = InputOf(feed);
      absl::StatusOr<Database> after = Opened(Merge(inputs, {}, progress_));
      if (!after.ok()) {
        feed.Fail(About("together with the other feeds", after.status()));
      } else if (Rehearses() && !feed.is_accepted()) {
        if (const absl::Status status = Rehearse(before, after); !status.ok()) {
          feed.Fail(
              {status.code(), Concat("the rehearsal fails: ", status.message(),
                                     " (`urlsieve update --accept ",
                                     feed.config().name(), "` accepts that)")});
        }
      }
      inputs[i] = InputOf(feed);
      if (feed.candidate()) before = std::move(after);
    }
  }

  absl::Status Rehearse(const absl::StatusOr<Database>& before,
                        const absl::StatusOr<Database>& after) {
    URLSIEVE_TRY(before.status());
    URLSIEVE_TRY(after.status());
    const auto& [path, column, limit] = *config_.rehearsal;
    if (progress_.Due()) progress_.Show("rehearsing on " + path);
    URLSIEVE_ASSIGN(Input log, Input::Open(path, {.column = column}));
    URLSIEVE_ASSIGN(const Rehearsal result,
                    urlsieve::Rehearse(*before, *after, log));
    if (result.invalid == result.requests)
      return absl::InvalidArgumentError(path + ": holds no URL to replay");
    if (result.newly_blocked.requests <= limit) return absl::OkStatus();
    // The rule and not the URL, since this travels to the edges.
    return absl::FailedPreconditionError(
        Concat("it would newly block ", result.newly_blocked.requests, " of ",
               result.requests, " requests, with rules such as ",
               result.newly_blocked.urls.front().rule));
  }

  uint64_t DigestOfInputs() const {
    std::string inputs;
    for (const Feed& feed : feeds_) {
      inputs += Concat(feed.config().name(), "\n", feed.config().threat, "\n",
                       feed.copy() ? feed.copy()->info().id : 0, "\n");
    }
    return Digest(inputs);
  }

  bool DatabaseIsCurrent() const {
    return database_ && database_->info().id == state_.database_id &&
           state_.database_inputs == DigestOfInputs() &&
           std::ranges::none_of(feeds_, [this](const Feed& feed) {
             return NeedsRenewal(WrittenFreshness(feed.config()),
                                 feed.freshness());
           });
  }

  absl::StatusOr<DatabaseInfo> WriteDatabase(std::optional<db::Image> image) {
    if (DatabaseIsCurrent()) return database_->info();
    state_.database_id = 0;
    if (!HasBlockingCopy()) {
      return absl::UnavailableError(
          config_.database +
          ": not written, since no feed that blocks or logs could be had");
    }
    if (!image) {
      URLSIEVE_ASSIGN(image, Merge(Inputs(InputOfCopy), {}, progress_));
    }
    const std::vector<std::string_view> pieces(image->pieces.begin(),
                                               image->pieces.end());
    URLSIEVE_TRY(ReplaceFile(config_.database, pieces));
    report_.was_written = true;
    state_.database_id = image->info.id;
    state_.database_inputs = DigestOfInputs();
    return image->info;
  }

  void ForgetOtherFeeds() {
    std::erase_if(state_.feeds, [this](const auto& feed) {
      return std::ranges::count(config_.feeds, feed.first, &FeedConfig::name) ==
                 0 &&
             !feed.first.contains('/') && folder_.RemoveCopy(feed.first).ok();
    });
  }

  absl::Status PublishDatabase() {
    const auto& [folder, options] = *config_.publish;
    const int64_t valid_for = options.valid_for.count();
    // The manifest is part of it, so that one that is lost or changed is made
    // again, and the key's file, so that a new key is put to use.
    const auto digest = [&, this] {
      std::error_code error;
      return Digest(Concat(state_.database_id, " ", valid_for, " ",
                           std::filesystem::last_write_time(
                               config_.publish->options.key_file, error)
                               .time_since_epoch()
                               .count(),
                           fleet::LocalFolder(config_.publish->folder)
                               .ReadManifest()
                               .value_or("")));
    };
    if (state_.published == digest() &&
        !NeedsRenewal(state_.published_at, now_, valid_for)) {
      return absl::OkStatus();
    }
    if (progress_.Due()) progress_.Show("publishing");
    URLSIEVE_ASSIGN(const Database database, Database::Open(config_.database));
    URLSIEVE_TRY(
        About("not published", Publish(database, folder, options).status()));
    report_.was_published = true;
    state_.published = digest();
    state_.published_at = now_;
    return absl::OkStatus();
  }

  const Config& config_;
  const UpdateOptions& options_;
  const StateFolder folder_;
  Progress progress_;
  int64_t now_ = 0;
  State state_;
  std::optional<Database> database_;  // As the run found it.
  std::deque<Feed> feeds_;
  UpdateReport report_;
};

}  // namespace

absl::StatusOr<UpdateReport> Update(const Config& config,
                                    const UpdateOptions& options) {
  return Updater(config, options).Run();
}

}  // namespace urlsieve::cli
