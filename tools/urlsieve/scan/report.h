#ifndef URLSIEVE_TOOLS_SCAN_REPORT_H_
#define URLSIEVE_TOOLS_SCAN_REPORT_H_

#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "command.h"
#include "jobs/printer.h"
#include "jobs/walker.h"

namespace urlsieve::cli {

// What a job has come to since it last reported.
struct ScanNews {
  std::string lines;
  uint64_t bytes = 0;
  uint64_t urls = 0;
  uint64_t blocked = 0;
  uint64_t flagged = 0;
  uint64_t maybe = 0;
};

// Such as "mail.eml > a.zip > note.txt".
std::string WayTo(const std::string& path, std::string_view part);

// Counts what `scan` finds, and prints it. Thread-safe.
class ScanReport {
 public:
  JobPrinter& printer() { return printer_; }

  // Takes the news. Waits if too much is held back behind an earlier job.
  void Add(const Job& job, ScanNews& news);

  // Every job must be ended.
  void End(const Job& job);

  void NoteUnreadable(const std::string& path, const absl::Status& error);
  // `part` is the way into the file, or empty for the file itself.
  void NoteNotUnpacked(const std::string& path, const std::string& part,
                       const std::string& cause);

  // Prints the summary. Call it once the threads are done.
  Exit Close(uint64_t skipped, bool json);

 private:
  JobPrinter printer_;
  std::mutex mutex_;
  ScanNews totals_;
  uint64_t files_ = 0;
  std::set<std::string> unreadable_;
  std::set<std::string> not_unpacked_;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_SCAN_REPORT_H_
