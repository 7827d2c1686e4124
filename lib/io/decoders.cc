#include "io/decoders.h"

#include <archive.h>
#include <archive_entry.h>
#include <unicode/ucnv.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/status.h"

namespace urlsieve::io {
namespace {

// A zip ends with a record, and then a comment.
constexpr size_t kZipEndBytes = 22;
constexpr size_t kZipTailBytes = kZipEndBytes + 0xFFFF;

absl::Status Damaged(const char* cause) {
  return absl::DataLossError(
      Concat("damaged archive: ", cause != nullptr ? cause : "truncated"));
}

class GzipSource : public Source {
 public:
  explicit GzipSource(std::unique_ptr<Buffer> packed)
      : packed_(std::move(packed)) {
    // If this fails, so does inflate().
    inflateInit2(&stream_, 16 + MAX_WBITS);
  }
  ~GzipSource() override { inflateEnd(&stream_); }

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = out.size();
    while (true) {
      URLSIEVE_TRY(Inflate());
      const size_t size = out.size() - stream_.avail_out;
      if (size > 0) return size;
      if (packed_->Peek(1).empty()) break;
    }
    URLSIEVE_TRY(packed_->status());
    if (!between_members_) return Damaged("truncated gzip data");
    return 0;
  }

 private:
  absl::Status Inflate() {
    // Members may follow each other, and zeros may pad the last.
    if (between_members_) {
      const std::string_view rest = packed_->data();
      packed_->Consume(std::min(rest.find_first_not_of('\0'), rest.size()));
      if (packed_->data().empty()) return absl::OkStatus();
      inflateReset(&stream_);
    }
    const std::string_view in = packed_->data();
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.avail_in = in.size();
    const int outcome = inflate(&stream_, Z_NO_FLUSH);
    packed_->Consume(in.size() - stream_.avail_in);
    between_members_ = outcome == Z_STREAM_END;
    if (between_members_ || outcome == Z_OK || outcome == Z_BUF_ERROR) {
      return absl::OkStatus();
    }
    return Damaged(stream_.msg != nullptr ? stream_.msg : zError(outcome));
  }

  std::unique_ptr<Buffer> packed_;
  z_stream stream_{};
  bool between_members_ = false;
};

class Utf8Source : public Source {
 public:
  Utf8Source(std::unique_ptr<Buffer> text, const char* charset)
      : text_(std::move(text)),
        from_(ucnv_open(charset, &error_)),
        to_(ucnv_open("UTF-8", &error_)) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    char* next_out = out.data();
    while (true) {
      const std::string_view in = text_->data();
      const char* next_in = in.data();
      ucnv_convertEx(to_.getAlias(), from_.getAlias(), &next_out,
                     out.data() + out.size(), &next_in, in.data() + in.size(),
                     pivot_.data(), &pivot_begin_, &pivot_end_,
                     pivot_.data() + pivot_.size(), /*reset=*/false,
                     /*flush=*/false, &error_);
      text_->Consume(next_in - in.data());
      if (error_ == U_BUFFER_OVERFLOW_ERROR) error_ = U_ZERO_ERROR;
      if (U_FAILURE(error_)) return absl::InternalError(u_errorName(error_));
      if (next_out != out.data()) return next_out - out.data();
      if (!text_->Fill()) break;
    }
    URLSIEVE_TRY(text_->status());
    return 0;
  }

 private:
  std::unique_ptr<Buffer> text_;
  UErrorCode error_ = U_ZERO_ERROR;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 4096> pivot_{};
  UChar* pivot_begin_ = pivot_.data();
  UChar* pivot_end_ = pivot_.data();
};

}  // namespace

std::unique_ptr<Source> Gunzip(std::unique_ptr<Buffer> packed) {
  return std::make_unique<GzipSource>(std::move(packed));
}

std::unique_ptr<Buffer> DecodeText(std::unique_ptr<Buffer> text) {
  const std::string_view head = text->data();
  UErrorCode error = U_ZERO_ERROR;
  int32_t mark_size = 0;
  const char* charset =
      ucnv_detectUnicodeSignature(head.data(), head.size(), &mark_size, &error);
  text->Consume(mark_size);
  if (charset == nullptr || std::string_view(charset) == "UTF-8") return text;
  return std::make_unique<Buffer>(
      std::make_unique<Utf8Source>(std::move(text), charset));
}

class Archive::Member : public Source {
 public:
  explicit Member(Archive& owner) : owner_(owner) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    // A wrong CRC is only ARCHIVE_WARN, which is negative too.
    const la_ssize_t size =
        archive_read_data(owner_.reader_, out.data(), out.size());
    if (size < 0) return owner_.Error();
    return size;
  }

 private:
  Archive& owner_;
};

Archive::Archive(std::unique_ptr<Buffer> packed, Kind kind)
    : packed_(std::move(packed)), kind_(kind), reader_(archive_read_new()) {}

Archive::~Archive() { archive_read_free(reader_); }

absl::Status Archive::Start() {
  using Support = std::vector<int (*)(archive*)>;
  const Support support =
      kind_ == Kind::kMembers
          ? Support{archive_read_support_format_zip_streamable,
                    archive_read_support_format_tar}
          : Support{archive_read_support_filter_xz,
                    archive_read_support_filter_zstd,
                    archive_read_support_filter_bzip2,
                    archive_read_support_format_raw,
                    archive_read_support_format_empty};
  for (const auto enable : support) {
    // A warning means that it would run another program to do the work.
    if (enable(reader_) != ARCHIVE_OK) {
      return absl::UnimplementedError("libarchive lacks xz, zstd or bzip2");
    }
  }
  const auto read = [](archive*, void* self, const void** block) {
    const std::string_view bytes = static_cast<Archive*>(self)->TakeBlock();
    *block = bytes.data();
    return static_cast<la_ssize_t>(bytes.size());
  };
  if (archive_read_open(reader_, this, nullptr, read, nullptr) != ARCHIVE_OK) {
    return Error();
  }
  // Raw data is what is left when no filter knows the header.
  if (kind_ == Kind::kCompressed && archive_filter_count(reader_) < 2) {
    return Damaged("bad header");
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> Archive::NextMember(std::string& name) {
  if (!std::exchange(opened_, true)) URLSIEVE_TRY(Start());
  while (true) {
    archive_entry* entry = nullptr;
    const int outcome = archive_read_next_header(reader_, &entry);
    if (outcome == ARCHIVE_EOF) break;
    // A warning is about a name that the locale cannot hold.
    if (outcome != ARCHIVE_OK && outcome != ARCHIVE_WARN) return Error();
    if (archive_entry_filetype(entry) != AE_IFREG) continue;

    if (archive_entry_is_encrypted(entry) != 0) {
      return absl::InvalidArgumentError("the archive is encrypted");
    }
    const char* path = archive_entry_pathname(entry);
    name = path != nullptr && kind_ == Kind::kMembers ? path : "";
    return true;
  }
  URLSIEVE_TRY(Finish());
  return false;
}

// An outer layer's checksum comes at its very end. So does a zip's last record,
// which libarchive does not look for.
absl::Status Archive::Finish() {
  while (!TakeBlock().empty()) {
  }
  URLSIEVE_TRY(packed_->status());
  const size_t last_record = tail_.rfind("PK\5\6");
  const bool is_zip = (archive_format(reader_) & ARCHIVE_FORMAT_BASE_MASK) ==
                      ARCHIVE_FORMAT_ZIP;
  if (is_zip && (last_record == tail_.npos ||
                 tail_.size() - last_record < kZipEndBytes)) {
    return Damaged("truncated zip data");
  }
  return absl::OkStatus();
}

std::string_view Archive::TakeBlock() {
  const std::string_view block = packed_->Peek(1);
  packed_->Consume(block.size());
  tail_ += block;
  if (tail_.size() > 2 * kZipTailBytes) {
    tail_.erase(0, tail_.size() - kZipTailBytes);
  }
  return block;
}

std::unique_ptr<Source> Archive::Contents() {
  return std::make_unique<Member>(*this);
}

absl::Status Archive::Error() const {
  URLSIEVE_TRY(packed_->status());
  return Damaged(archive_error_string(reader_));
}

}  // namespace urlsieve::io
