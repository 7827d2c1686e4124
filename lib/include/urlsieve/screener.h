#ifndef URLSIEVE_SCREENER_H_
#define URLSIEVE_SCREENER_H_

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "urlsieve/database.h"
#include "urlsieve/export.h"
#include "urlsieve/result.h"

namespace urlsieve {

namespace live {
struct Access;
}

struct ScreenerOptions {
  // Never read the exact rules: what the filter passes is kMaybe.
  bool filter_only = false;
  // Read the exact rules into memory too, on opening and on reloading.
  bool preload = false;
  // Above zero, starts a thread that calls Reload() this often, and hands its
  // errors to `on_reload_error`. For a screener opened from a path or a URL.
  std::chrono::milliseconds reload_interval = {};
  std::function<void(const absl::Status&)> on_reload_error = {};
};

// Screens URLs against a database. Every method may be called from any number
// of threads at once, and each answer comes from one whole database.
class URLSIEVE_EXPORT Screener {
 public:
  // Errors name the file and the cause.
  static absl::StatusOr<Screener> Open(const std::string& path,
                                       const ScreenerOptions& options = {});

  // A headerless Bloom filter made with Python's mmh3 and bitarray. It holds
  // no exact rules, so what it passes is kMaybe.
  static absl::StatusOr<Screener> OpenBitFile(const std::string& path);

  // Screens against a database that is open already. Reload() then fails.
  explicit Screener(const Database& database,
                    const ScreenerOptions& options = {});

  Screener(Screener&&) noexcept;
  Screener& operator=(Screener&&) noexcept;
  ~Screener();

  // Screens `url` and each link that it wraps; the gravest verdict stands.
  Result Check(std::string_view url) const;

  // The same for many URLs, and faster. `results` must be as long as `urls`.
  void CheckBatch(std::span<const std::string_view> urls,
                  std::span<Result> results) const;

  // Slow, and left out of the counters.
  Explanation Explain(std::string_view url) const;

  // Totals over all threads and reloads. Exact once the checks have returned.
  Counters counters() const;

  // Takes up the database's file again if it has changed, and says whether it
  // had. After an error the old database stays in use.
  absl::StatusOr<bool> Reload();

  // Takes up another database, which lasts until Reload() finds a change.
  void SetDatabase(const Database& database);

  // Lays the rules of `overrides` over the database, in place
  // of earlier overrides. They rank as if both had been compiled together.
  absl::Status SetOverrides(const std::optional<Database>& overrides);

  // The database in use. A bit file has none.
  std::optional<Database> database() const;

 private:
  friend struct live::Access;
  class State;
  explicit Screener(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace urlsieve

#endif  // URLSIEVE_SCREENER_H_
