#include "extract/packed.h"

#include <array>
#include <cstdint>

#include "base/bytes.h"
#include "base/search.h"

namespace urlsieve::extract {
namespace {

using std::string_view_literals::operator""sv;

struct Signature {
  std::string_view magic;
  std::string_view format;
};

constexpr Signature kSignatures[] = {
    {"PK\3\4", "zip"},
    {"\x1F\x8B\x08", "gzip"},
    {"\xFD"
     "7zXZ\0"sv,
     "xz"},
    {"\x5D\0\0\x80\0\xFF\xFF"sv, "lzma"},
    {"LZIP\1", "lzip"},
    {"\x28\xB5\x2F\xFD", "zstd"},
    {"\x04\x22\x4D\x18", "lz4"},
    {"\x1F\x9D\x90", "compress"},
    {"7z\xBC\xAF\x27\x1C", "7z"},
    {"Rar!\x1A\x07", "RAR"},
    {"MSCF\0\0\0\0"sv, "CAB"},
    {"ITSF\3\0\0\0"sv, "CHM"},
    {"xar!\0\x1C"sv, "xar"},
    {"!<arch>\ndebian-binary", "deb"},
    {"\xED\xAB\xEE\xDB", "RPM"},
};

constexpr auto kStartsSignature = [] {
  std::array<bool, 256> starts = {};
  for (const Signature& signature : kSignatures) {
    starts[static_cast<uint8_t>(signature.magic[0])] = true;
  }
  return starts;
}();

// A name can be escaped, so a stream that starts as zlib's do counts too.
bool HasPdfFilter(std::string_view bytes) {
  return HasPart(bytes, "/Filter") || HasPart(bytes, "stream\nx") ||
         HasPart(bytes, "stream\r\nx");
}

}  // namespace

std::string_view FormatAtStart(std::string_view bytes) {
  if (bytes.size() < 10) return {};
  if (bytes.starts_with("BZh") && bytes.substr(4).starts_with("1AY&SY")) {
    return "bzip2";
  }
  if (!kStartsSignature[static_cast<uint8_t>(bytes[0])]) return {};
  for (const auto& [magic, format] : kSignatures) {
    if (bytes.starts_with(magic)) return format;
  }
  return {};
}

// Programs that read zip files hold the signature too, but no header after it.
bool IsZipMember(std::string_view bytes) {
  if (bytes.size() < 30 || !bytes.starts_with("PK\3\4")) return false;
  const auto version = LoadFixed<uint16_t>(&bytes[4]);
  const auto method = LoadFixed<uint16_t>(&bytes[8]);
  const auto name_size = LoadFixed<uint16_t>(&bytes[26]);
  return version % 256 >= 10 && version % 256 <= 63 && method <= 99 &&
         name_size > 0 && name_size < 4096;
}

void PackedWatch::SeeInputStart(std::string_view bytes) {
  SeeFileStart(bytes);
  // PDF readers accept this much before the header.
  in_pdf_ |= HasPart(bytes.substr(0, 1024), "%PDF-");
}

void PackedWatch::SeeFileStart(std::string_view bytes) {
  if (format_.empty()) format_ = FormatAtStart(bytes);
  in_pdf_ |= bytes.starts_with("%PDF-");
}

void PackedWatch::SeeBytes(std::string_view bytes, const Bitmap& marks) {
  constexpr size_t kTarMagicToMember = 512 - 257;
  for (size_t at = marks.NextSet(0); at < bytes.size() && format_.empty();
       at = marks.NextSet(at + 1)) {
    const std::string_view rest = bytes.substr(at);
    if (IsZipMember(rest)) {
      format_ = "zip";
    } else if (rest.starts_with("ustar") && rest.size() > kTarMagicToMember) {
      SeeFileStart(rest.substr(kTarMagicToMember));
    }
  }
  if (in_pdf_ && format_.empty() && HasPdfFilter(bytes)) format_ = "PDF";
}

}  // namespace urlsieve::extract
