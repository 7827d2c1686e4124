// The layouts are those of Microsoft's MS-CFB, MS-DOC, MS-XLS and MS-PPT.
#include "unpack/office.h"

#include <string>

#include "base/bytes.h"
#include "base/search.h"

namespace urlsieve::unpack {
namespace {

// Every stream starts at a multiple of this.
constexpr size_t kSmallestSector = 64;

// The File Information Block has a flag for it.
bool StartsEncryptedDocument(ByteReader in) {
  const uint16_t signature = in.Fixed<uint16_t>();
  if (signature != 0xA5EC && signature != 0xA5DC) return false;
  const uint16_t version = in.Fixed<uint16_t>();
  in.Bytes(6);
  const bool is_encrypted = (in.Fixed<uint16_t>() & 0x100) != 0;
  const uint16_t oldest_reader = in.Fixed<uint16_t>();
  return is_encrypted && version >= 0x65 && version <= 0x112 &&
         oldest_reader <= version;
}

// A FilePass record follows the first one, perhaps after a WriteProtect.
bool StartsEncryptedWorkbook(ByteReader in) {
  const auto next_record = [&in] {
    const uint16_t type = in.Fixed<uint16_t>();
    in.Bytes(in.Fixed<uint16_t>());
    return type;
  };
  if (next_record() != 0x809) return false;
  const uint16_t type = next_record();
  return (type == 0x86 ? next_record() : type) == 0x2F;
}

// The CurrentUserAtom has a token for it.
bool StartsEncryptedSlides(ByteReader in) {
  if (in.Fixed<uint32_t>() != 0x0FF60000) return false;
  in.Bytes(8);
  return in.Fixed<uint32_t>() == 0xF3D1C4DF;
}

// The directory has each stream's name in UTF-16, ended by a zero.
bool HasStream(std::string_view file, std::string_view name) {
  std::string wide;
  for (const char c : name) wide.append({c, '\0'});
  return HasPart(file, wide.append(2, '\0'));
}

bool IsEncrypted(std::string_view file) {
  for (size_t at = 0; at < file.size(); at += kSmallestSector) {
    const ByteReader in(file.substr(at));
    if (StartsEncryptedDocument(in) || StartsEncryptedWorkbook(in) ||
        StartsEncryptedSlides(in))
      return true;
  }
  return HasStream(file, "EncryptedPackage");  // Since Office 2007.
}

}  // namespace

absl::Status CheckOfficeFile(std::string_view file) {
  if (IsEncrypted(file)) return absl::PermissionDeniedError("it is encrypted");
  if (HasStream(file, "_VBA_PROJECT"))
    return absl::UnimplementedError("its macros cannot be opened");
  // PidTagRtfCompressed, of an Outlook message.
  if (HasStream(file, "__substg1.0_10090102"))
    return absl::UnimplementedError(
        "its body, in compressed RTF, cannot be opened");
  return absl::OkStatus();
}

}  // namespace urlsieve::unpack
