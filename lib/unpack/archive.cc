#include "unpack/archive.h"

#include <string>

#include "base/bytes.h"
#include "base/search.h"
#include "extract/packed.h"

namespace urlsieve::unpack {
namespace {

constexpr size_t kNone = std::string_view::npos;

// The next header of a zip member that is not a folder.
size_t FindZipMember(std::string_view bytes, size_t from) {
  constexpr size_t kNameSizeAt = 26;
  constexpr size_t kNameAt = 30;
  for (; (from = FindPart(bytes, "PK\3\4", from)) != kNone; ++from) {
    const std::string_view header = bytes.substr(from);
    if (extract::IsZipMember(header) &&
        !header.substr(kNameAt, LoadFixed<uint16_t>(&header[kNameSizeAt]))
             .ends_with('/')) {
      break;
    }
  }
  return from;
}

// Returns false if there is none, or no way on to the next.
bool ReadNextMember(io::Archive& archive, Opener& opener) {
  std::string name;
  const absl::StatusOr<bool> found = archive.NextMember(name);
  if (!found.ok()) {
    const Findings::Scope scope(opener.findings, name);
    opener.findings.NoteUnread(found.status());
    return !name.empty() && opener.budget.SpendPart().ok();
  }
  if (*found)
    opener.Open({.step = name, .file_name = name}, *archive.Contents());
  return *found;
}

}  // namespace

size_t ReadMembers(io::Archive&& archive, Opener& opener) {
  size_t count = 0;
  while (opener.GoesOn() && ReadNextMember(archive, opener)) ++count;
  return count;
}

// Programs differ over a zip whose directory leaves members out, or that has
// two directories, as when one is appended to another.
void ReadZip(std::string_view bytes, Opener& opener) {
  const size_t listed =
      ReadMembers(io::Archive(bytes, io::Archive::Kind::kZipDirectory), opener);
  size_t present = 0;
  for (size_t at = 0; (at = FindZipMember(bytes, at)) != kNone; ++at) ++present;
  if (present == listed) return;
  const Findings::Scope again(opener.findings,
                              Findings::Reading::kForPassedOver);
  ReadZipMembers(bytes, opener);
}

bool ReadZipMembers(std::string_view bytes, Opener& opener) {
  const size_t first = FindZipMember(bytes, 0);
  for (size_t at = first; at != kNone && opener.GoesOn();
       at = FindZipMember(bytes, at + 1)) {
    io::Archive archive(bytes.substr(at), io::Archive::Kind::kMembers);
    ReadNextMember(archive, opener);
  }
  return first != kNone;
}

}  // namespace urlsieve::unpack
