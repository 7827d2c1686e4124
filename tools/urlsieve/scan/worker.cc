#include "scan/worker.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "base/file.h"
#include "base/search.h"
#include "base/status.h"
#include "json.h"
#include "unpack/kind.h"
#include "verdicts.h"

namespace urlsieve::cli {
namespace {

constexpr size_t kReadBytes = size_t{512} << 10;

}  // namespace

bool HasNothingToUnpack(const std::string& path) {
  const absl::StatusOr<File> file = File::Open(path);
  if (!file.ok()) return false;
  std::string bytes(std::min<uint64_t>(file->size(), 128 << 10), 0);
  const unpack::Label label = {.file_name = path};
  return file->ReadAt(0, bytes).ok() &&
         unpack::KindOf(label, bytes) == unpack::Kind::kPlain &&
         unpack::CheckReadable(label, bytes).ok() &&
         // A self-extracting program ends as a zip does.
         file->ReadAt(file->size() - bytes.size(), bytes).ok() &&
         !HasPart(bytes, "PK\5\6");
}

ScanWorker::ScanWorker(const Screener& screener, ScanReport& report,
                       const Options& options)
    : report_(report),
      options_(options),
      scanner_(screener, std::bind_front(&ScanWorker::Take, this),
               {.report_clean = options.all}),
      unpacking_scanner_(screener, std::bind_front(&ScanWorker::Take, this),
                         {.report_clean = options.all}),
      buffer_(std::make_unique_for_overwrite<char[]>(kReadBytes)) {}

void ScanWorker::Do(const Job& job) {
  job_ = &job;
  offset_ = 0;
  absl::Status status = job.error;
  try {
    if (status.ok()) status = OpenAndScan();
  } catch (const std::bad_alloc&) {
    status = absl::ResourceExhaustedError("out of memory");
  }
  if (!status.ok()) report_.NoteUnreadable(job.path, status);
  report_.End(job);
}

absl::Status ScanWorker::OpenAndScan() {
  if (job_->path == kStandardInput) return Scan(STDIN_FILENO);
  // Otherwise, opening a FIFO would wait for a writer that may never come.
  const Descriptor fd(
      open(job_->path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY));
  if (fd.get() < 0) return ErrnoError();
  struct stat file = {};
  const bool is_pipe = fstat(fd.get(), &file) == 0 && S_ISFIFO(file.st_mode);
  if (is_pipe) fcntl(fd.get(), F_SETFL, 0);
  URLSIEVE_TRY(Scan(fd.get()));
  if (is_pipe && offset_ == 0)
    return absl::UnavailableError("nothing was written to this pipe");
  return absl::OkStatus();
}

// What comes before an error is still scanned.
absl::Status ScanWorker::Scan(int fd) {
  const bool is_whole = job_->begin == 0 && job_->end == UINT64_MAX;
  absl::Status status =
      options_.unpack && is_whole ? ScanUnpacking(fd) : ScanAsItIs(fd);
  report_.Add(*job_, news_);
  return status;
}

absl::Status ScanWorker::ScanAsItIs(int fd) {
  offset_ = scanner_.SelectPart(job_->begin, job_->end);
  if (offset_ > 0 && lseek(fd, offset_, SEEK_SET) < 0) return ErrnoError();
  absl::StatusOr<size_t> size;
  do {
    size = Read(fd, {buffer_.get(), kReadBytes});
  } while (size.value_or(0) > 0 && scanner_.Feed({buffer_.get(), *size}));
  const ScanSummary summary = scanner_.Finish();
  news_.urls = summary.urls;
  if (!summary.packed_format.empty()) {
    report_.NoteNotUnpacked(
        job_->path, "",
        Concat("could not look into its compressed contents (",
               summary.packed_format, "); ",
               options_.unpack
                   ? "give it as standard input to have them unpacked"
                   : "unpack it and scan those"));
  }
  return size.status();
}

absl::Status ScanWorker::ScanUnpacking(int fd) {
  absl::Status status;
  const auto read = [&](std::span<char> out) {
    const absl::StatusOr<size_t> size = Read(fd, out);
    status.Update(size.status());
    return size.value_or(0);
  };
  const UnpackSummary summary = unpacking_scanner_.Scan(read, job_->path);
  news_.urls = summary.urls;
  for (const auto& [part, cause] : summary.unread) {
    report_.NoteNotUnpacked(job_->path, part,
                            Concat("not read whole: ", cause.message()));
  }
  return status;
}

// Ends early if nobody reads the output.
absl::StatusOr<size_t> ScanWorker::Read(int fd, std::span<char> out) {
  report_.Add(*job_, news_);
  if (report_.printer().failed()) return 0;
  const ssize_t size = read(fd, out.data(), out.size());
  if (size < 0) return ErrnoError();
  const auto within_job = [this](uint64_t offset) {
    return std::clamp(offset, job_->begin, job_->end);
  };
  news_.bytes += within_job(offset_ + size) - within_job(offset_);
  offset_ += size;
  return size;
}

bool ScanWorker::Take(const Finding& finding) {
  const Result& result = finding.result;
  if (result.verdict == Verdict::kBlocked) ++news_.blocked;
  if (result.verdict == Verdict::kFlagged) ++news_.flagged;
  if (result.verdict == Verdict::kMaybe) ++news_.maybe;
  if (options_.json) {
    std::vector<Json::Member> members = VerdictMembers(finding.url, result);
    members.emplace_back("file", job_->path);
    if (!finding.part.empty()) members.emplace_back("part", finding.part);
    members.emplace_back("offset", finding.offset);
    members.emplace_back("encoding", EncodingName(finding.encodings));
    news_.lines += Json::Object(members).Line();
  } else {
    if (result.verdict == Verdict::kMaybe) report_.printer().NoteCause(result);
    AppendVerdictFields(finding.url, result, news_.lines);
    news_.lines += '\t' + FileField(WayTo(job_->path, finding.part)) + '\t' +
                   std::to_string(finding.offset) + '\n';
  }
  if (news_.lines.size() >= JobPrinter::kBatchBytes) report_.Add(*job_, news_);
  return !report_.printer().failed();
}

}  // namespace urlsieve::cli
