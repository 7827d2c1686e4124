// Sources that decode other sources.
#ifndef URLSIEVE_IO_DECODERS_H_
#define URLSIEVE_IO_DECODERS_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "base/internal.h"
#include "io/buffer.h"

struct archive;

namespace urlsieve::io {

// By zlib, because libarchive does not check a gzip stream's CRC.
URLSIEVE_INTERNAL std::unique_ptr<Source> Gunzip(
    std::unique_ptr<Buffer> packed);

// Turns `text` into UTF-8 with no byte-order mark. It is in `encoding`, which
// is any name that ICU knows, unless a mark says that it is UTF-8 or UTF-16.
URLSIEVE_INTERNAL absl::StatusOr<std::unique_ptr<Buffer>> DecodeText(
    std::unique_ptr<Buffer> text, const std::string& encoding);

// Reads through libarchive.
class URLSIEVE_INTERNAL Archive {
 public:
  enum class Kind : uint8_t {
    kMembers,     // zip or tar, from front to back.
    kCompressed,  // Such as xz, zst or bz2: one member, whose name is empty.
    // These are read from memory.
    kZipDirectory,  // The members that a zip's directory lists.
    kOthers,        // 7z, RAR, CAB, ISO 9660, LHA, ar, cpio and xar.
  };

  Archive(std::unique_ptr<Buffer> packed, Kind kind);
  // `packed` must outlive the archive.
  Archive(std::string_view packed, Kind kind);
  Archive(const Archive&) = delete;
  ~Archive();

  // Moves on to the next regular file and gives its name, if there is one.
  // If that file is encrypted, it fails with a name, and can be called again.
  absl::StatusOr<bool> NextMember(std::string& name);

  // The current member's contents. The archive must outlive them.
  std::unique_ptr<Source> Contents();

 private:
  class Member;

  absl::Status Start();
  absl::Status Finish();
  absl::Status Error() const;

  // Lasts until the next call, as libarchive needs. Empty at the end.
  std::string_view TakeBlock();

  std::unique_ptr<Buffer> packed_;  // Or else `whole_`.
  std::string_view whole_;
  Kind kind_;
  archive* reader_;
  bool opened_ = false;
  std::string tail_;  // The last bytes taken.
};

}  // namespace urlsieve::io

#endif  // URLSIEVE_IO_DECODERS_H_
