#ifndef URLSIEVE_LIVE_ORIGIN_H_
#define URLSIEVE_LIVE_ORIGIN_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "base/internal.h"
#include "db/reader.h"
#include "db/storage.h"
#include "urlsieve/screener.h"

namespace urlsieve::live {

// A place where new versions of a database appear. Used by one thread at a
// time.
class Origin {
 public:
  virtual ~Origin() = default;

  // For error messages, so it holds no secret.
  virtual std::string name() const = 0;

  // The version that is there now, or null if that is the accepted one.
  virtual absl::StatusOr<std::unique_ptr<db::Storage>> OpenIfChanged() = 0;

  // Says that the version opened last was whole, and is in use.
  virtual void Accept() = 0;
};

std::unique_ptr<Origin> FileOrigin(std::string path);

// Opens the origin's new version, and accepts it. Null if it has none. Errors
// name the origin.
URLSIEVE_INTERNAL absl::StatusOr<db::Reader::Shared> LoadIfChanged(
    Origin& origin, bool preload);

// The way to a Screener that users do not see.
struct Access {
  // A screener whose Reload() asks `origin`.
  URLSIEVE_INTERNAL static absl::StatusOr<Screener> Follow(
      std::unique_ptr<Origin> origin, const ScreenerOptions& options);
};

}  // namespace urlsieve::live

#endif  // URLSIEVE_LIVE_ORIGIN_H_
