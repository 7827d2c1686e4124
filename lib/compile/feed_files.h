#ifndef URLSIEVE_COMPILE_FEED_FILES_H_
#define URLSIEVE_COMPILE_FEED_FILES_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "urlsieve/compiler.h"

namespace urlsieve {

struct FoundFeed {
  FeedFile file;  // Not a directory, and with a name.
  bool in_directory = false;
  bool is_misp_event = false;
};

// Whether a file in a folder is named as the events of a MISP feed are. Those
// of one folder are one feed.
bool IsMispEventFile(std::string_view path);

// Puts the files under each directory in its place, in the order of their
// paths, and names every feed. Adds what it passes over to `ignored`.
absl::StatusOr<std::vector<FoundFeed>> FindFeeds(
    std::span<const FeedFile> files, std::vector<std::string>& ignored);

}  // namespace urlsieve

#endif  // URLSIEVE_COMPILE_FEED_FILES_H_
