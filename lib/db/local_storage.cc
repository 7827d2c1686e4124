// A database in a file, and one in memory.
#include <utility>

#include "base/file.h"
#include "base/status.h"
#include "db/header.h"
#include "db/storage.h"

namespace urlsieve::db {
namespace {

// Reads where it could map, so that a file that shrinks or changes under it
// gives an error, and not SIGBUS or other bytes than those it verified.
class InFile : public Storage {
 public:
  explicit InFile(File file) : file_(std::move(file)) {}

  uint64_t size() const override { return file_.size(); }

  // Enough for the few keys that much traffic has, listed or false positives.
  uint64_t cache_bytes() const override { return 512 << 10; }

  absl::StatusOr<std::string> Read(uint64_t offset,
                                   uint64_t size) const override {
    std::string bytes(size, '\0');
    URLSIEVE_TRY(file_.ReadAt(offset, bytes));
    return bytes;
  }

  void ReadBlocks(std::span<BlockRead> reads,
                  Accesses& accesses) const override {
    accesses.disk += reads.size();
    for (BlockRead& read : reads) {
      read.buffer.resize(read.size);
      read.bytes = read.buffer;
      read.status = file_.ReadAt(read.offset, read.buffer);
    }
  }

 private:
  File file_;
};

template <typename Bytes>
class InMemory : public Storage {
 public:
  explicit InMemory(Bytes bytes) : bytes_(std::move(bytes)) {}

  uint64_t size() const override { return bytes_.size(); }
  uint64_t cache_bytes() const override { return 0; }
  bool is_in_memory() const override { return true; }

  absl::StatusOr<std::string> Read(uint64_t offset,
                                   uint64_t size) const override {
    return std::string(bytes_.substr(offset, size));
  }

  void ReadBlocks(std::span<BlockRead> reads,
                  Accesses& /*accesses*/) const override {
    for (BlockRead& read : reads) {
      read.status = absl::OkStatus();
      read.bytes = std::string_view(bytes_).substr(read.offset, read.size);
      for (size_t i = 0; i < read.size; i += 64) {
        __builtin_prefetch(&read.bytes[i]);
      }
    }
  }

 private:
  Bytes bytes_;
};

}  // namespace

absl::Status Storage::Reject(const BlockRead& /*read*/) const {
  return Damaged("exact rules, or was overwritten while open");
}

std::unique_ptr<Storage> FileStorage(File file) {
  return std::make_unique<InFile>(std::move(file));
}

std::unique_ptr<Storage> MemoryStorage(std::string bytes) {
  return std::make_unique<InMemory<std::string>>(std::move(bytes));
}

std::unique_ptr<Storage> BorrowedStorage(std::string_view bytes) {
  return std::make_unique<InMemory<std::string_view>>(bytes);
}

}  // namespace urlsieve::db
