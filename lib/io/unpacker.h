#ifndef URLSIEVE_IO_UNPACKER_H_
#define URLSIEVE_IO_UNPACKER_H_

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "io/buffer.h"
#include "io/decoders.h"

namespace urlsieve::io {

inline constexpr uint64_t kMaxFeedBytes = uint64_t{4} << 30;  // Unpacked.

// Whether a file found in a directory or an archive is there for another
// purpose than to be a feed: hidden, a README, one of squidGuard's or
// MISP's own.
bool IsCompanionFile(std::string_view path);

// Gives the texts in a file: itself, or what its archives hold, in UTF-8. It
// never waits for more input while it holds a whole line.
class Unpacker {
 public:
  // A feed must fit kMaxFeedBytes, and not unpack as only a bomb does.
  enum class Limits : uint8_t { kNone, kFeed };

  // `encoding` is that of texts with no byte-order mark, if it is not UTF-8.
  Unpacker(std::unique_ptr<Source> file, Limits limits,
           std::string encoding = "");
  Unpacker(const Unpacker&) = delete;
  ~Unpacker();

  // The next text, which lasts until the next call, or null after the last.
  absl::StatusOr<Buffer*> Next();

  // The text's path inside its archive. Empty if it has none.
  const std::string& member() const { return member_; }

  // The companion files passed over so far.
  const std::vector<std::string>& ignored() const { return ignored_; }

 private:
  class Meter;
  static constexpr size_t kMaxLayers = 6;

  struct OpenArchive {
    std::unique_ptr<Archive> archive;
    size_t depth;
  };

  // Peels `source` until it shows a text, for text_, or an archive.
  absl::Status Open(std::unique_ptr<Source> source, size_t depth);
  absl::Status OpenNextMember();
  std::unique_ptr<Buffer> Metered(std::unique_ptr<Source> source, size_t depth);

  std::unique_ptr<Source> file_;
  Limits limits_;
  std::string encoding_;
  std::array<uint64_t, kMaxLayers> bytes_at_depth_{};
  std::vector<OpenArchive> layers_;
  std::unique_ptr<Buffer> text_;
  std::string member_;
  std::vector<std::string> ignored_;
};

}  // namespace urlsieve::io

#endif  // URLSIEVE_IO_UNPACKER_H_
