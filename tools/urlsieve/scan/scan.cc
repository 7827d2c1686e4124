#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <optional>
#include <system_error>
#include <vector>

#include "command.h"
#include "jobs/options.h"
#include "jobs/walker.h"
#include "json.h"
#include "output.h"
#include "scan/report.h"
#include "screening.h"
#include "urlsieve/scanner.h"
#include "urlsieve/status_macros.h"
#include "verdicts.h"

namespace urlsieve::cli {
namespace {

constexpr size_t kReadBytes = size_t{512} << 10;

absl::Status LastError() {
  return absl::UnavailableError(std::generic_category().message(errno));
}

// One thread's share of the jobs.
class Worker {
 public:
  Worker(const Screener& screener, ScanReport& report, bool all, bool json)
      : report_(report),
        json_(json),
        scanner_(screener,
                 [this](const Finding& finding) {
                   AddLine(finding);
                   if (news_.lines.size() >= JobPrinter::kBatchBytes) {
                     report_.Add(*job_, news_);
                   }
                   return !report_.printer().failed();
                 },
                 {.report_clean = all}) {}

  void Do(const Job& job) {
    job_ = &job;
    absl::Status status = job.error;
    try {
      if (status.ok()) status = OpenAndScan();
    } catch (const std::bad_alloc&) {
      status = absl::ResourceExhaustedError("out of memory");
    }
    if (!status.ok()) report_.NoteUnreadable(job.path, status);
    report_.End(job);
  }

 private:
  absl::Status OpenAndScan() {
    if (job_->path == kStandardInput) return Scan(STDIN_FILENO).status();
    // Otherwise, opening a FIFO would wait for a writer that may never come.
    const int fd = open(job_->path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY);
    if (fd < 0) return LastError();
    struct stat file = {};
    const bool is_pipe = fstat(fd, &file) == 0 && S_ISFIFO(file.st_mode);
    if (is_pipe) fcntl(fd, F_SETFL, 0);
    const absl::StatusOr<uint64_t> end = Scan(fd);
    close(fd);
    if (is_pipe && end.ok() && *end == 0) {
      return absl::UnavailableError("nothing was written to this pipe");
    }
    return end.status();
  }

  // Returns how far it has read. What comes before an error is still scanned.
  absl::StatusOr<uint64_t> Scan(int fd) {
    uint64_t at = scanner_.SelectPart(job_->begin, job_->end);
    if (at > 0 && lseek(fd, at, SEEK_SET) < 0) return LastError();
    const auto within_part = [&](uint64_t offset) {
      return std::clamp(offset, job_->begin, job_->end);
    };
    absl::Status status;
    for (bool wanted = true; wanted && !report_.printer().failed();) {
      const ssize_t size = read(fd, buffer_.get(), kReadBytes);
      if (size < 0) status = LastError();
      if (size <= 0) break;
      wanted = scanner_.Feed({buffer_.get(), static_cast<size_t>(size)});
      news_.bytes += within_part(at + size) - within_part(at);
      at += size;
      report_.Add(*job_, news_);
    }
    const ScanSummary summary = scanner_.Finish();
    news_.urls = summary.urls;
    report_.Add(*job_, news_);
    if (!summary.packed_format.empty()) {
      report_.NotePacked(job_->path, summary.packed_format);
    }
    URLSIEVE_TRY(status);
    return at;
  }

  void AddLine(const Finding& finding) {
    const Result& result = finding.result;
    if (result.verdict == Verdict::kBlocked) ++news_.blocked;
    if (result.verdict == Verdict::kFlagged) ++news_.flagged;
    if (result.verdict == Verdict::kMaybe) ++news_.maybe;
    if (json_) {
      std::vector<Json::Member> members = VerdictMembers(finding.url, result);
      members.emplace_back("file", job_->path);
      members.emplace_back("offset", finding.offset);
      members.emplace_back("encoding", EncodingName(finding.encodings));
      news_.lines += Json::Object(members).Line();
      return;
    }
    if (result.verdict == Verdict::kMaybe) report_.printer().NoteCause(result);
    AppendVerdictFields(finding.url, result, news_.lines);
    news_.lines += '\t' + FileField(job_->path) + '\t' +
                   std::to_string(finding.offset) + '\n';
  }

  ScanReport& report_;
  const bool json_;
  Scanner scanner_;
  const std::unique_ptr<char[]> buffer_ =
      std::make_unique_for_overwrite<char[]>(kReadBytes);
  const Job* job_ = nullptr;
  ScanNews news_;
};

class Scan : public Command {
 public:
  void Declare(Options& options) override {
    screening_.Declare(options);
    jobs_.Declare(options, "PATH");
    options.Add("--all", &all_, "List the clean URLs too");
    options.Add("--stats", &stats_, "Print the counters on standard error");
  }

  absl::StatusOr<Exit> Run() override {
    URLSIEVE_TRY(jobs_.Settle());
    URLSIEVE_ASSIGN(const Screener screener, screening_.Open());

    Walker walker(jobs_.paths, [](const std::string&) { return true; });
    ScanReport report;
    jobs_.RunOnThreads([&] {
      Worker worker(screener, report, all_, json);
      while (!report.printer().failed()) {
        const std::optional<Job> job = walker.Next();
        if (!job) break;
        worker.Do(*job);
      }
    });
    // Output that was lost must not pass for a complete list of hits.
    URLSIEVE_TRY(Flush());
    const Exit exit = report.Close(walker.skipped(), json);
    if (stats_) PrintCounters(screener.counters(), json);
    return exit;
  }

 private:
  ScreeningOptions screening_;
  JobOptions jobs_;
  bool all_ = false;
  bool stats_ = false;
};

const bool kRegistered = Register(
    {"scan",
     "Find and screen the URLs in files. Exits 1 if any is blocked, else 2 if "
     "anything is in doubt",
     "urlsieve scan -d blocklist.sieve ~/Downloads"},
    std::make_unique<Scan>());

}  // namespace
}  // namespace urlsieve::cli
