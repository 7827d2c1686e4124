#ifndef URLSIEVE_REMOTE_REMOTE_STORAGE_H_
#define URLSIEVE_REMOTE_REMOTE_STORAGE_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "db/storage.h"
#include "remote/client.h"

namespace urlsieve::remote {

// One version of the published file. Its header identifies it, since that holds
// a digest of the contents. ETags can miss a change, and invent one.
struct Version {
  std::string header;
  uint64_t file_size = 0;
  // Its storage sets this when the server sends bytes of something else.
  std::atomic<bool> is_suspect = false;
};

// Refuses a download that is past the limit.
absl::Status CheckDownloadSize(uint64_t size, const RemoteOptions& options);

std::unique_ptr<db::Storage> RemoteStorage(std::shared_ptr<Client> client,
                                           std::shared_ptr<Version> version);

}  // namespace urlsieve::remote

#endif  // URLSIEVE_REMOTE_REMOTE_STORAGE_H_
