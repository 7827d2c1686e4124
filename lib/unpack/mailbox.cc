#include "unpack/mailbox.h"

#include <algorithm>

#include "base/search.h"
#include "base/strings.h"
#include "unpack/mail_header.h"

namespace urlsieve::unpack {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kLookAhead = 4096;

// Reads on until the buffer holds a message or all that may be held, and
// returns its size. Writers differ in how they escape a "From " line in the
// text, so only one with a header after it starts a message.
size_t FindMessageEnd(io::Buffer& mailbox, Opener& opener) {
  for (size_t from = 0;;) {
    const size_t at = FindPart(mailbox.data(), "\nFrom ", from);
    if (at != kNone) {
      from = at + 1;
      if (StartsMail(mailbox.Peek(from + kLookAhead).substr(from, kLookAhead)))
        return from;
      continue;
    }
    const size_t size = mailbox.data().size();
    from = std::max(from, size - std::min<size_t>(size, 5));
    // The buffer doubles as it grows.
    const absl::Status room = opener.budget.CheckRoom(2 * size);
    opener.findings.NoteUnread(room);
    if (!room.ok() || !mailbox.Fill()) return size;
  }
}

}  // namespace

void ReadMailbox(io::Buffer& mailbox, Opener& opener) {
  for (size_t number = 1; !mailbox.Peek(1).empty(); ++number) {
    const size_t size = FindMessageEnd(mailbox, opener);
    // One message must not use up the limits of those after it.
    if (opener.is_in_input()) {
      opener.budget.Start();
      opener.budget.AddInput(size);
      opener.findings.Forget();
    }
    if (!opener.GoesOn()) return;
    const bool is_alone = number == 1 && size == mailbox.data().size();
    opener.Open({.step = is_alone ? "" : Concat("message ", number),
                 .type = "message/rfc822"},
                mailbox.data().substr(0, size));
    mailbox.Consume(size);
  }
}

}  // namespace urlsieve::unpack
