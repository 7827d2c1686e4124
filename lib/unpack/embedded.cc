#include "unpack/embedded.h"

#include "base/search.h"
#include "base/strings.h"
#include "extract/base64.h"
#include "extract/prefilter.h"
#include "unpack/archive.h"

namespace urlsieve::unpack {
namespace {

// Returns whether any run held a file.
bool ReadRuns(extract::Base64Runs& runs, Opener& opener) {
  if (runs.starts().empty()) return false;
  const std::string_view decoded = runs.Decode(0);
  const std::vector<size_t>& starts = runs.starts();
  bool found = false;
  for (size_t i = 0; i < starts.size() && opener.GoesOn(); ++i) {
    const size_t end = i + 1 < starts.size() ? starts[i + 1] : decoded.size();
    const std::string_view file = decoded.substr(starts[i], end - starts[i]);
    if (KindOf({}, file) == Kind::kPlain && !HasPart(file, "PK\3\4")) continue;
    found = true;
    opener.Open({.step = "base64"}, file);
  }
  return found;
}

bool ReadBase64Runs(std::string_view bytes, Opener& opener) {
  extract::Marks marks;
  extract::Prefilter(bytes, marks);
  extract::Base64Finder finder;
  finder.Gather(bytes, SIZE_MAX, /*starts_in_body=*/false, marks);
  const bool in_bodies = ReadRuns(finder.bodies, opener);
  return ReadRuns(finder.others, opener) || in_bodies;
}

}  // namespace

void ReadEmbedded(std::string_view format, std::string_view bytes,
                  Opener& opener) {
  if (format.empty()) return;
  const Findings::Scope again(opener.findings,
                              Findings::Reading::kForPassedOver);
  const bool has_members = ReadZipMembers(bytes, opener);
  // Decoding takes a copy of the digits, and one of what they spell.
  const absl::Status room = opener.budget.CheckRoom(2 * bytes.size());
  if ((room.ok() && ReadBase64Runs(bytes, opener)) || has_members) return;
  opener.findings.NoteUnread(
      room.ok()
          ? absl::UnimplementedError(Concat(
                "it holds ", format, " data in a form that cannot be opened"))
          : room);
}

}  // namespace urlsieve::unpack
