#include "common/open.h"

#include "urlsieve/status_macros.h"

namespace urlsieve {

absl::StatusOr<Screener> OpenScreener(const std::string& location,
                                      const std::vector<FeedFile>& lists,
                                      const RemoteOptions& remote,
                                      const ScreenerOptions& options) {
  if (!IsRemote(location) &&
      !(remote.public_key_files.empty() && remote.cache_dir.empty())) {
    return absl::InvalidArgumentError(
        "a public key and a cache folder are for the URL of a published "
        "folder");
  }
  URLSIEVE_ASSIGN(Screener screener, IsRemote(location)
                                         ? OpenRemote(location, remote, options)
                                         : Screener::Open(location, options));
  if (!lists.empty()) URLSIEVE_TRY(FollowLists(screener, lists));
  return screener;
}

}  // namespace urlsieve
