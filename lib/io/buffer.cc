#include "io/buffer.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "base/file.h"

namespace urlsieve::io {
namespace {

class FileSource : public Source {
 public:
  explicit FileSource(Descriptor fd) : fd_(std::move(fd)) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    while (true) {
      const ssize_t size = read(fd_.get(), out.data(), out.size());
      if (size >= 0) return size;
      if (errno != EINTR) return ErrnoError();
    }
  }

  uint64_t known_size() const override {
    struct stat info{};
    const bool regular = fstat(fd_.get(), &info) == 0 && S_ISREG(info.st_mode);
    return regular ? info.st_size : 0;
  }

 private:
  Descriptor fd_;
};

class ViewSource : public Source {
 public:
  explicit ViewSource(std::string_view bytes) : rest_(bytes) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    const size_t size = rest_.copy(out.data(), out.size());
    rest_.remove_prefix(size);
    return size;
  }

 private:
  std::string_view rest_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Source>> OpenSource(const std::string& path) {
  Descriptor fd(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                            : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (fd.get() < 0) return ErrnoError();
  return std::make_unique<FileSource>(std::move(fd));
}

std::unique_ptr<Source> MemorySource(std::string_view bytes) {
  return std::make_unique<ViewSource>(bytes);
}

std::string SourceName(const std::string& path) {
  return path == "-" ? "stdin" : path;
}

Buffer::Buffer(std::unique_ptr<Source> source)
    : source_(std::move(source)),
      bytes_(std::make_unique_for_overwrite<char[]>(capacity_)) {}

bool Buffer::Fill() {
  if (at_end_) return false;
  if (size_ == capacity_) {
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_ *= 2);
    std::memcpy(larger.get(), bytes_.get(), size_);
    bytes_ = std::move(larger);
  } else if (begin_ > 0) {
    std::memmove(bytes_.get(), bytes_.get() + begin_, size_);
    begin_ = 0;
  }
  const absl::StatusOr<size_t> size =
      source_->Read({bytes_.get() + size_, capacity_ - size_});
  status_ = size.status();
  at_end_ = size.value_or(0) == 0;
  size_ += size.value_or(0);
  if (at_end_) return false;
  ends_with_line_end_ = data().back() == '\n' || data().back() == '\r';
  return true;
}

std::string_view Buffer::Peek(size_t size) {
  while (size_ < size && Fill()) {
  }
  return data();
}

}  // namespace urlsieve::io
