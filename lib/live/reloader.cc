#include "live/reloader.h"

#include <optional>
#include <utility>

#include "base/backoff.h"
#include "base/fork.h"
#include "base/no_throw.h"
#include "base/status.h"
#include "live/periodic_task.h"

namespace urlsieve::live {
namespace {

using screen::Rules;

// Who has put rules into the engine. Sources of overrides count from 1.
constexpr int kDatabase = 0;
constexpr int kSetOverrides = -1;
constexpr int kWrappers = -2;

Rules FirstRules(const ScreenerOptions& options) {
  Rules rules = {
      .filter_only = options.filter_only,
      .gaps = {{kDatabase, absl::UnavailableError("there is no database")}}};
  if (auto wrappers = url::ParseWrappers(options.wrappers); wrappers.ok()) {
    rules.wrappers = *std::move(wrappers);
  } else {
    rules.gaps[kWrappers] = wrappers.status();
  }
  return rules;
}

bool HasRules(const Version& version) {
  return version.rules != nullptr || version.bit_file != nullptr;
}

}  // namespace

absl::Status Stale(const std::string& source) {
  return absl::FailedPreconditionError(
      source + ": stale: the time for which it was published is over");
}

// One source, and how it has fared.
struct Reloader::Follower {
  Follower(std::unique_ptr<Source> source_in, int owner_in)
      : owner(owner_in), source(std::move(source_in)) {}

  const int owner;
  bool keeps_trying = false;  // If its first load fails.
  std::atomic<bool> must_load = true;
  SourceStatus status;

  // Held through a load, which may wait for a server. It guards the next six.
  std::mutex turn;
  const std::unique_ptr<Source> source;
  Version version;
  std::optional<Version> installed;
  bool is_unfinished = false;  // The last load failed, or a fork() cut it off.
  absl::Status last_status;
  Backoff retries{std::chrono::seconds(1), std::chrono::seconds(30)};

  const InEachChild in_child{[this] { std::construct_at(&turn); }};
  std::optional<PeriodicTask> task;  // Last, so that it ends first.
};

Reloader::Reloader(ScreenerOptions options)
    : options_(std::move(options)), engine_(FirstRules(options_), [this] {
        if (Follower* const follower = of_database_) follower->task->Wake();
      }) {}

Reloader::~Reloader() = default;

absl::Status Reloader::Follow(std::unique_ptr<Source> source,
                              std::chrono::milliseconds interval,
                              bool keep_trying) {
  URLSIEVE_TRY(url::ParseWrappers(options_.wrappers).status());
  std::list<Follower> added;
  Follower& follower = added.emplace_back(std::move(source), next_owner_++);
  follower.keeps_trying = keep_trying || options_.keep_trying;
  const Outcome first = Step(follower, /*is_asked=*/false);
  if (!follower.installed) return first.status;
  Report(follower, first);

  if (options_.reload_interval.count() > 0) interval = options_.reload_interval;
  if (interval.count() > 0) {
    follower.task.emplace(interval, [this, &follower] {
      Report(follower, Step(follower, /*is_asked=*/false));
    });
    URLSIEVE_TRY(follower.task->status());
    if (follower.owner == kDatabase) of_database_ = &follower;
  }
  const NoFork no_fork;
  const std::lock_guard lock(mutex_);
  followers_.splice(followers_.end(), added);
  return absl::OkStatus();
}

Reloader::Outcome Reloader::Step(Follower& follower, bool is_asked) noexcept {
  std::unique_lock turn(follower.turn, std::defer_lock);
  {
    const MayFork may_fork;
    turn.lock();
  }
  const NoFork no_fork(NoFork::kLoad);
  using enum Source::Urge;
  Source::Urge urge = is_asked ? kAsked : kNone;
  if (!follower.retries.IsPaused()) urge = kRetry;
  if (!follower.is_unfinished) urge = kNone;

  Outcome outcome{.has_loaded = true};
  outcome.status = NoThrow([&] {
    outcome.has_loaded =
        follower.must_load.exchange(false) || follower.source->IsDue(urge);
    if (!outcome.has_loaded) return follower.last_status;
    follower.is_unfinished = true;
    absl::Status loaded = NoThrow([&] {
      return follower.source->Load(options_.preload, follower.version);
    });
    outcome.has_changed = Install(follower, loaded);
    return loaded;
  });
  if (outcome.has_loaded) Record(follower, outcome);
  return outcome;
}

// Gives the engine the source's version. Returns whether its rules are new.
bool Reloader::Install(Follower& follower, const absl::Status& loaded) {
  const Version& version = follower.version;
  std::optional<Version>& installed = follower.installed;
  const std::string name = follower.source->name();
  {
    const std::lock_guard lock(mutex_);
    follower.status.name = name;
  }
  if (!HasRules(version)) {
    if (installed || !follower.keeps_trying) return false;
    engine_.Change([&](Rules& rules) { rules.gaps[follower.owner] = loaded; });
    installed.emplace();
    return false;
  }
  const bool is_new = !installed || installed->rules != version.rules ||
                      installed->bit_file != version.bit_file;
  if (is_new || installed->unreliable != version.unreliable) {
    engine_.Change([&](Rules& rules) {
      if (follower.owner == kDatabase) {
        rules.database = version.rules;
        rules.bit_file = version.bit_file;
      } else {
        rules.overrides[follower.owner] = version.rules;
      }
      rules.gaps.erase(follower.owner);
      if (!version.unreliable.ok())
        rules.gaps[follower.owner] = version.unreliable;
    });
  }
  installed = version;
  return is_new;
}

void Reloader::Record(Follower& follower, const Outcome& outcome) {
  const bool is_ok = outcome.status.ok();
  follower.is_unfinished = !is_ok;
  follower.last_status = outcome.status;
  is_ok ? follower.retries.Reset() : follower.retries.Pause();

  const std::lock_guard lock(mutex_);
  SourceStatus& status = follower.status;
  status.error = outcome.status;
  status.failures += is_ok ? 0 : 1;
  status.reloads += outcome.has_changed && status.made_at != 0 ? 1 : 0;
  if (is_ok) status.checked_at = std::time(nullptr);
  if (!follower.installed) return;
  status.made_at = follower.installed->made_at;
  status.valid_until = follower.installed->valid_until;
}

// Tells of a load that has failed, or has left the rules stale.
void Reloader::Report(const Follower& follower,
                      const Outcome& outcome) const noexcept {
  if (!outcome.has_loaded || PeriodicTask::IsEnding()) return;
  Tell(outcome.status);
  Tell(NoThrow([&] {
    const NoFork no_fork;
    const std::lock_guard lock(mutex_);
    return follower.status.is_stale() ? Stale(follower.status.name)
                                      : absl::OkStatus();
  }));
}

void Reloader::Tell(const absl::Status& error) const noexcept {
  if (error.ok() || !options_.on_reload_error) return;
  // There is no one left to tell if the callback throws.
  NoThrow([&] {
    options_.on_reload_error(error);
    return absl::OkStatus();
  }).IgnoreError();
}

std::vector<Reloader::Follower*> Reloader::Followers() const {
  const NoFork no_fork;
  const std::lock_guard lock(mutex_);
  std::vector<Follower*> followers;
  for (Follower& follower : followers_) followers.push_back(&follower);
  return followers;
}

absl::StatusOr<bool> Reloader::Reload() {
  const std::vector<Follower*> followers = Followers();
  if (followers.empty())
    return absl::FailedPreconditionError("this screener has no file to reload");
  bool has_changed = false;
  absl::Status status;
  for (Follower* follower : followers) {
    const Outcome outcome = Step(*follower, /*is_asked=*/true);
    has_changed |= outcome.has_changed;
    status.Update(outcome.status);
  }
  URLSIEVE_TRY(status);
  return has_changed;
}

void Reloader::LoadAllAgain() {
  for (Follower* follower : Followers()) {
    follower->must_load = true;
    if (follower->task) follower->task->Wake();
  }
}

void Reloader::SetDatabase(db::Reader::Shared database) {
  int none = 0;
  next_owner_.compare_exchange_strong(none, 1);
  engine_.Change([&](Rules& rules) {
    rules.database = std::move(database);
    rules.bit_file = nullptr;
    rules.gaps.erase(kDatabase);
  });
}

void Reloader::SetOverrides(db::Reader::Shared overrides) {
  engine_.Change([&](Rules& rules) {
    rules.overrides[kSetOverrides] = std::move(overrides);
  });
}

std::vector<SourceStatus> Reloader::sources() const {
  const NoFork no_fork;
  const std::lock_guard lock(mutex_);
  std::vector<SourceStatus> statuses;
  for (const Follower& follower : followers_) {
    SourceStatus& status = statuses.emplace_back(follower.status);
    if (follower.task) status.error.Update(follower.task->status());
  }
  return statuses;
}

}  // namespace urlsieve::live
