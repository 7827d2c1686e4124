#include "unpack/opener.h"

#include <utility>

#include "base/strings.h"
#include "io/decoders.h"
#include "unpack/archive.h"
#include "unpack/embedded.h"
#include "unpack/mail.h"
#include "unpack/mailbox.h"
#include "unpack/pdf.h"
#include "unpack/text.h"

namespace urlsieve::unpack {
namespace {

constexpr auto kForPassedOver = Findings::Reading::kForPassedOver;

bool IsStream(Kind kind) {
  return kind == Kind::kMailbox || kind == Kind::kGzip ||
         kind == Kind::kCompressed || kind == Kind::kTar;
}

}  // namespace

bool Opener::GoesOn() {
  findings.NoteUnread(budget.status());
  return budget.status().ok() && !findings.stopped();
}

bool Opener::Enter(absl::FunctionRef<void()> read) {
  if (depth_ > budget.limits().depth) {
    findings.NoteUnread(absl::ResourceExhaustedError(
        Concat("past the limit of depth: parts nested ", budget.limits().depth,
               " deep")));
    return false;
  }
  if (depth_ > 0) budget.SpendPart().IgnoreError();
  if (!GoesOn()) return false;
  ++depth_;
  read();
  --depth_;
  return true;
}

void Opener::Open(const Label& label, std::string_view bytes) {
  const Findings::Scope scope(findings, label.step);
  if (!Enter([&] { ReadWhole(label, KindOf(label, bytes), bytes); })) {
    findings.Search(bytes);
  }
}

void Opener::Open(const Label& label, io::Source& source,
                  Chunks::Origin origin) {
  const Findings::Scope scope(findings, label.step);
  if (spaces_.size() <= depth_) spaces_.resize(depth_ + 1);
  if (spaces_[depth_] == nullptr) {
    spaces_[depth_] = std::make_unique_for_overwrite<char[]>(2 * Chunks::kSize);
  }
  Chunks chunks(source, origin, budget, spaces_[depth_].get());
  if (!Enter([&] { ReadChunks(label, chunks); })) SearchRest(chunks);
  findings.NoteUnread(chunks.status());
}

void Opener::ReadWhole(const Label& label, Kind kind, std::string_view bytes) {
  findings.NoteUnread(CheckReadable(label, bytes));
  switch (kind) {
    case Kind::kPlain:
    case Kind::kCompoundFile:
      return ReadEmbedded(findings.Search(bytes), bytes, *this);
    case Kind::kText:
      return ReadText(label, bytes, *this);
    case Kind::kMail:
      return ReadMail(bytes, *this);
    case Kind::kZip:
      ReadZip(bytes, *this);
      break;
    case Kind::kOtherArchive:
      ReadMembers(io::Archive(bytes, io::Archive::Kind::kOthers), *this);
      break;
    case Kind::kPdf:
      ReadPdf(bytes.substr(FindPdfHeader(label, bytes)), *this);
      break;
    default:
      ReadStream(kind, std::make_unique<io::Buffer>(io::MemorySource(bytes)));
      if (kind == Kind::kMailbox) return;
  }
  // A file can be a web page and a container at once.
  const Findings::Scope again(findings, kForPassedOver);
  const bool has_zip =
      findings.Search(bytes, MarkupLinks(label, bytes, *this)) == "zip";
  if (has_zip && kind == Kind::kPdf) ReadZipMembers(bytes, *this);
}

void Opener::ReadChunks(const Label& label, Chunks& chunks) {
  const Kind kind = KindOf(label, chunks.chunk());
  if (chunks.is_last()) return ReadWhole(label, kind, chunks.chunk());
  if (kind == Kind::kPlain) {
    findings.NoteUnread(CheckReadable(label, chunks.chunk()));
    return SearchChunks(chunks);
  }
  if (IsStream(kind)) {
    ReadStream(kind, chunks.AsBuffer());
    // Its header, and what is left if it was damaged.
    const Findings::Scope again(findings, kForPassedOver);
    if (kind != Kind::kMailbox) SearchRest(chunks);
    return;
  }
  Held held(budget);
  const absl::Status status = chunks.HoldAll(held);
  if (status.ok()) return ReadWhole(label, kind, held.bytes());
  findings.NoteUnread(status);
  findings.Feed(held.bytes());
  SearchRest(chunks);
}

void Opener::ReadStream(Kind kind, std::unique_ptr<io::Buffer> stream) {
  if (kind == Kind::kMailbox) return ReadMailbox(*stream, *this);
  if (kind == Kind::kGzip) return Open({}, *io::Gunzip(std::move(stream)));
  ReadMembers(io::Archive(std::move(stream),
                          kind == Kind::kTar ? io::Archive::Kind::kMembers
                                             : io::Archive::Kind::kCompressed),
              *this);
}

// Holds nothing, unless it meets something packed.
void Opener::SearchChunks(Chunks& chunks) {
  do {
    findings.Feed(chunks.chunk());
  } while (!findings.has_met_packed() && !findings.stopped() &&
           chunks.Advance());
  const bool has_ended = chunks.is_last() || findings.stopped();
  std::string_view format = has_ended ? findings.Search({}) : "";
  if (has_ended && format.empty()) return;

  Held held(budget);
  absl::Status status = held.Append(chunks.previous());
  status.Update(held.Append(chunks.chunk()));
  if (!has_ended) {
    while (!findings.stopped() && chunks.Advance()) {
      findings.Feed(chunks.chunk());
      if (status.ok()) status = held.Append(chunks.chunk());
    }
    format = findings.Search({});
  }
  findings.NoteUnread(status);
  ReadEmbedded(format, held.bytes(), *this);
}

// Opens nothing.
void Opener::SearchRest(Chunks& chunks) {
  do {
    findings.Feed(chunks.chunk());
  } while (!findings.stopped() && chunks.Advance());
  findings.Search({});
}

}  // namespace urlsieve::unpack
