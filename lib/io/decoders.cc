#include "io/decoders.h"

#include <archive.h>
#include <archive_entry.h>
#include <unicode/ucnv.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <utility>
#include <vector>

#include "absl/numeric/int128.h"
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

absl::Status Encrypted() {
  return absl::InvalidArgumentError("the archive is encrypted");
}

// A bzip2 stream ends with 48 fixed bits, a checksum of 32, and up to 7 to fill
// the byte. Zeros may pad the file.
bool EndsBzip2Stream(std::string_view tail) {
  constexpr uint64_t kEndMark = 0x177245385090;
  constexpr size_t kChecksumAndFillBytes = 6;
  const size_t last = tail.find_last_not_of('\0') + 1;
  absl::uint128 bits = 0;
  for (size_t i = 0; i < std::min(last + kChecksumAndFillBytes, tail.size());) {
    bits = bits << 8 | static_cast<uint8_t>(tail[i++]);
    for (int fill = 0; i >= last && fill < 8; ++fill) {
      if ((bits >> (32 + fill) & 0xFFFFFFFFFFFF) == kEndMark) return true;
    }
  }
  return false;
}

// libarchive gives a member's name in the thread's locale, or none if that
// cannot hold it.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = uselocale(kUtf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(before_); }

 private:
  locale_t before_;
};

std::vector<int (*)(archive*)> ReadersOf(Archive::Kind kind) {
  switch (kind) {
    case Archive::Kind::kMembers:
      return {archive_read_support_format_zip_streamable,
              archive_read_support_format_tar};
    case Archive::Kind::kCompressed:
      return {archive_read_support_filter_xz,
              archive_read_support_filter_zstd,
              archive_read_support_filter_bzip2,
              archive_read_support_filter_lz4,
              archive_read_support_filter_lzip,
              archive_read_support_filter_lzma,
              archive_read_support_filter_compress,
              archive_read_support_filter_rpm,
              archive_read_support_format_raw,
              archive_read_support_format_empty};
    case Archive::Kind::kZipDirectory:
      return {archive_read_support_format_zip_seekable};
    case Archive::Kind::kOthers:
      return {
          archive_read_support_format_7zip,    archive_read_support_format_rar,
          archive_read_support_format_rar5,    archive_read_support_format_cab,
          archive_read_support_format_iso9660, archive_read_support_format_lha,
          archive_read_support_format_ar,      archive_read_support_format_cpio,
          archive_read_support_format_xar};
  }
  return {};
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

  bool ok() const { return U_SUCCESS(error_); }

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

absl::StatusOr<std::unique_ptr<Buffer>> DecodeText(
    std::unique_ptr<Buffer> text, const std::string& encoding) {
  const std::string_view head = text->data();
  if (head.starts_with("\xEF\xBB\xBF")) {
    text->Consume(3);
    return text;
  }
  const bool is_utf16 =
      head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF");
  if (!is_utf16 && encoding.empty()) return text;
  auto source = std::make_unique<Utf8Source>(
      std::move(text), is_utf16 ? "UTF-16" : encoding.c_str());
  if (!source->ok()) {
    return absl::InvalidArgumentError("no encoding is called " + encoding);
  }
  return std::make_unique<Buffer>(std::move(source));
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

Archive::Archive(std::string_view packed, Kind kind)
    : whole_(packed), kind_(kind), reader_(archive_read_new()) {}

Archive::~Archive() { archive_read_free(reader_); }

absl::Status Archive::Start() {
  for (const auto enable : ReadersOf(kind_)) {
    // A warning means that it would run another program to do the work.
    if (enable(reader_) != ARCHIVE_OK) {
      return absl::UnimplementedError(
          "libarchive was built without a decoder that is needed");
    }
  }
  if (packed_ == nullptr) {
    const int outcome =
        archive_read_open_memory(reader_, whole_.data(), whole_.size());
    return outcome == ARCHIVE_OK ? absl::OkStatus() : Error();
  }
  if (kind_ == Kind::kMembers) {
    // What follows the end of a tar is not passed over in silence.
    archive_read_set_format_option(reader_, "tar", "read_concatenated_archives",
                                   "1");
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
  const Utf8Locale locale;
  if (!std::exchange(opened_, true)) URLSIEVE_TRY(Start());
  while (true) {
    archive_entry* entry = nullptr;
    const int outcome = archive_read_next_header(reader_, &entry);
    if (outcome == ARCHIVE_EOF) break;
    // A warning is about a name that is not valid UTF-8.
    if (outcome != ARCHIVE_OK && outcome != ARCHIVE_WARN) return Error();
    if (archive_entry_filetype(entry) != AE_IFREG) continue;

    const char* path = archive_entry_pathname(entry);
    name = path != nullptr && kind_ != Kind::kCompressed ? path : "";
    if (archive_entry_is_encrypted(entry) != 0) return Encrypted();
    return true;
  }
  if (packed_ != nullptr) URLSIEVE_TRY(Finish());
  return false;
}

// An outer layer's checksum comes at its very end. So does a zip's last record,
// which libarchive does not look for. Nor does it mind a second bzip2 stream
// that has barely started.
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
  if (archive_filter_code(reader_, 0) == ARCHIVE_FILTER_BZIP2 &&
      !EndsBzip2Stream(tail_)) {
    return Damaged("truncated bzip2 data");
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
  if (packed_ != nullptr) URLSIEVE_TRY(packed_->status());
  if (kind_ == Kind::kOthers && archive_read_has_encrypted_entries(reader_) > 0)
    return Encrypted();
  return Damaged(archive_error_string(reader_));
}

}  // namespace urlsieve::io
