#ifndef URLSIEVE_SCREENER_H_
#define URLSIEVE_SCREENER_H_

#include <chrono>
#include <cstdint>
#include <ctime>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "urlsieve/database.h"
#include "urlsieve/export.h"
#include "urlsieve/result.h"

namespace urlsieve {

namespace live {
class Reloader;
struct Access;
}  // namespace live

struct ScreenerOptions {
  // Never read the exact rules: what the filter passes is kMaybe.
  bool filter_only = false;
  // Read the exact rules into memory too, on opening and on reloading.
  bool preload = false;
  // Above zero, a thread for each source looks this often whether it has
  // changed. The child of a fork() gets such threads of its own.
  std::chrono::milliseconds reload_interval = {};
  // Is told of each load that fails with no caller to return the error to, and
  // of rules that are stale. It may be called on several threads at once.
  std::function<void(const absl::Status&)> on_reload_error = {};
  // A source that cannot be loaded at first is no error. Until it has been,
  // is_ready() is false and no URL is clean.
  bool keep_trying = false;
  // Link wrappers to undo beside the known ones, in forms such as
  // "gateway.example/click?u={url}". See docs/wrappers.md. A form that is not
  // valid fails Open(), and otherwise makes every verdict kMaybe.
  std::vector<std::string> wrappers = {};
};

// How the database, or one set of lists, has fared. Times are seconds since
// 1970, or zero for never.
struct SourceStatus {
  // Whether the time for which the rules in use were published is over.
  bool is_stale() const {
    return valid_until != 0 && std::time(nullptr) >= valid_until;
  }

  std::string name = {};  // Its path, or its URL without secrets.
  // When the rules in use were written or published or, for a single file on a
  // server, first seen.
  std::time_t made_at = 0;
  std::time_t valid_until = 0;
  std::time_t checked_at = 0;  // When a load or a poll last succeeded.
  absl::Status error = {};     // Of the last one.
  uint64_t reloads = 0;        // Versions taken up after the first.
  uint64_t failures = 0;
};

// Screens URLs against a database. Every method may be called from any number
// of threads at once, and in the child of a fork(). None throws. Each answer
// comes from one whole database, and no check waits for a load.
class URLSIEVE_EXPORT Screener {
 public:
  // Errors name the file and the cause.
  static absl::StatusOr<Screener> Open(const std::string& path,
                                       const ScreenerOptions& options = {});

  // A headerless Bloom filter made with Python's mmh3 and bitarray. It holds
  // no exact rules, so what it passes is kMaybe.
  static absl::StatusOr<Screener> OpenBitFile(const std::string& path);

  // Screens against a database that is open already. With a `reload_interval`
  // it follows the database's file, and if there is none, that is the error of
  // its source. Without one, Reload() fails.
  explicit Screener(const Database& database,
                    const ScreenerOptions& options = {});

  Screener(Screener&&) noexcept;
  Screener& operator=(Screener&&) noexcept;
  // Abandons a download that is under way.
  ~Screener();

  // Screens `url` and each link that it wraps; the gravest verdict stands.
  Result Check(std::string_view url) const;

  // The same if that needs no disk and no server, and otherwise nothing. An
  // event loop hands those few URLs to a thread that calls Check().
  std::optional<Result> TryCheck(std::string_view url) const;

  // Check() for many URLs, and faster. If `results` is shorter than `urls`, all
  // are kMaybe.
  void CheckBatch(std::span<const std::string_view> urls,
                  std::span<Result> results) const;

  // Slow, and left out of the counters.
  Explanation Explain(std::string_view url) const;

  // Totals over all threads and reloads. Exact once the checks have returned.
  Counters counters() const;

  // Takes up each source again if it has changed, and says whether any had.
  // After an error, that source's old rules stay in use.
  absl::StatusOr<bool> Reload();

  // The database first, if it is followed. Fails only for want of memory.
  absl::StatusOr<std::vector<SourceStatus>> sources() const;

  // Whether every source has given rules that can be relied on.
  bool is_ready() const;

  // Takes up another database, which lasts until Reload() finds a change.
  absl::Status SetDatabase(const Database& database);

  // Lays the rules of `overrides` over the database, in place
  // of earlier overrides. They rank as if both had been compiled together.
  absl::Status SetOverrides(const std::optional<Database>& overrides);

  // The database in use. A bit file has none.
  std::optional<Database> database() const;

 private:
  friend struct live::Access;
  explicit Screener(std::unique_ptr<live::Reloader> reloader);

  std::unique_ptr<live::Reloader> reloader_;
};

}  // namespace urlsieve

#endif  // URLSIEVE_SCREENER_H_
