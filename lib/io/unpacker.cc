#include "io/unpacker.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "io/regex.h"

namespace urlsieve::io {
namespace {

enum class Packing : uint8_t { kNone, kGzip, kCompressed, kMembers };

struct Signature {
  size_t offset;
  std::string_view bytes;
  Packing packing;
  std::string_view start =
      {};  // For bytes at an offset, which text may have too.
};

using std::string_view_literals::operator""sv;
constexpr Signature kSignatures[] = {
    {0, "\x1F\x8B", Packing::kGzip},
    {0, "\3757zXZ", Packing::kCompressed},
    {0, "\x28\xB5\x2F\xFD", Packing::kCompressed},  // zstd.
    {0, "\x50\x2A\x4D\x18", Packing::kCompressed},  // pzstd.
    {0, "PK\3\4", Packing::kMembers},
    {0, "PK\5\6", Packing::kMembers},
    {4, "1AY&SY", Packing::kCompressed, "BZh"},  // bzip2.
    {257, "ustar\0"sv, Packing::kMembers},
    {257, "ustar  \0"sv, Packing::kMembers},
};

// No signature holds a line end, so there is no need to read past one.
Packing Sniff(Buffer& buffer) {
  constexpr size_t kTarSignatureEnd = 265;
  while (buffer.data().size() < kTarSignatureEnd &&
         buffer.data().find_first_of("\r\n") == std::string_view::npos &&
         buffer.Fill()) {
  }
  for (const auto& [offset, bytes, packing, start] : kSignatures) {
    if (buffer.data().size() > offset && buffer.data().starts_with(start) &&
        buffer.data().substr(offset).starts_with(bytes)) {
      return packing;
    }
  }
  return Packing::kNone;
}

absl::Status TooLarge() {
  return absl::ResourceExhaustedError("over the limit of 4 GiB for a feed");
}

}  // namespace

bool IsCompanionFile(std::string_view path) {
  static const Regex kCompanion(
      R"((^|/)(\.[^./]|__MACOSX/))"
      R"(|(^|/)((readme|licen[cs]e|copying|copyright|changelog)(\.[^/]*)?)"
      R"(|manifest\.json|hashes\.csv)"
      R"(|(global_)?usage|(very_restrictive_)?expressions?)$)"
      R"(|\.(db|diff|sieve|md5|sha\d+|asc|sig)$)");
  return kCompanion.Matches(path);
}

// Holds a source to the limits of a feed.
class Unpacker::Meter : public Source {
 public:
  Meter(std::unique_ptr<Source> source, uint64_t& total, const uint64_t& packed)
      : source_(std::move(source)), total_(total), packed_(packed) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    // The most repetitive real feeds unpack to some 30 times their size.
    constexpr uint64_t kMaxRatio = 250;
    constexpr uint64_t kHarmlessBytes = uint64_t{64} << 20;
    URLSIEVE_ASSIGN(const size_t size, source_->Read(out));
    total_ += size;
    if (total_ > kMaxFeedBytes) return TooLarge();
    if (total_ > std::max(kHarmlessBytes, kMaxRatio * packed_)) {
      return absl::ResourceExhaustedError(
          "an archive bomb: the limit for a feed is 250 times its packed size, "
          "and 4 GiB");
    }
    return size;
  }

 private:
  std::unique_ptr<Source> source_;
  uint64_t& total_;
  const uint64_t& packed_;
};

Unpacker::Unpacker(std::unique_ptr<Source> file, Limits limits,
                   std::string encoding)
    : file_(std::move(file)), limits_(limits), encoding_(std::move(encoding)) {}

Unpacker::~Unpacker() = default;

absl::StatusOr<Buffer*> Unpacker::Next() {
  text_.reset();
  if (file_) {
    if (limits_ == Limits::kFeed && file_->known_size() > kMaxFeedBytes) {
      return TooLarge();
    }
    URLSIEVE_TRY(Open(std::exchange(file_, nullptr), 0));
  }
  while (!text_ && !layers_.empty()) URLSIEVE_TRY(OpenNextMember());
  return text_.get();
}

absl::Status Unpacker::Open(std::unique_ptr<Source> source, size_t depth) {
  for (; depth + 1 < kMaxLayers; ++depth) {
    std::unique_ptr<Buffer> buffer = Metered(std::move(source), depth);
    const Packing packing = Sniff(*buffer);
    URLSIEVE_TRY(buffer->status());
    if (packing == Packing::kGzip) {
      source = Gunzip(std::move(buffer));
      continue;
    }
    if (packing == Packing::kNone) {
      URLSIEVE_ASSIGN(text_, DecodeText(std::move(buffer), encoding_));
    } else {
      const auto kind = packing == Packing::kMembers
                            ? Archive::Kind::kMembers
                            : Archive::Kind::kCompressed;
      layers_.push_back(
          {std::make_unique<Archive>(std::move(buffer), kind), depth + 1});
    }
    return absl::OkStatus();
  }
  return absl::ResourceExhaustedError(
      "archives are nested past the limit of 4 layers");
}

absl::Status Unpacker::OpenNextMember() {
  Archive& archive = *layers_.back().archive;
  const size_t depth = layers_.back().depth;
  std::string name;
  URLSIEVE_ASSIGN(const bool found, archive.NextMember(name));
  if (!found) {
    layers_.pop_back();
    return absl::OkStatus();
  }
  if (name == "[Content_Types].xml" || name == "mimetype" ||
      name.starts_with("xl/") || name.starts_with("docProps/")) {
    return absl::InvalidArgumentError(
        "is an office document such as .xlsx, not text; save it as CSV");
  }
  if (!IsCompanionFile(name)) {
    if (!name.empty()) member_ = name.substr(name.starts_with("./") ? 2 : 0);
    return Open(archive.Contents(), depth);
  }
  // libarchive would unpack it to skip it, with no limit.
  const std::unique_ptr<Buffer> unread = Metered(archive.Contents(), depth);
  while (unread->Fill()) unread->Consume(unread->data().size());
  if (limits_ == Limits::kFeed) ignored_.push_back(name);
  return unread->status();
}

std::unique_ptr<Buffer> Unpacker::Metered(std::unique_ptr<Source> source,
                                          size_t depth) {
  if (limits_ == Limits::kFeed) {
    source = std::make_unique<Meter>(std::move(source), bytes_at_depth_[depth],
                                     bytes_at_depth_[0]);
  }
  return std::make_unique<Buffer>(std::move(source));
}

}  // namespace urlsieve::io
