#ifndef URLSIEVE_TOOLS_SCAN_REPORT_H_
#define URLSIEVE_TOOLS_SCAN_REPORT_H_

#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "command.h"
#include "output.h"
#include "scan/walker.h"
#include "urlsieve/scanner.h"
#include "verdicts.h"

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

// All that `scan` prints. Lines come out in the order of the jobs, whichever
// thread finishes first. Thread-safe.
class ScanReport {
 public:
  // Takes the news. Waits if too much is held back behind an earlier job.
  void Add(const Job& job, ScanNews& news);

  // Every job must be ended.
  void End(const Job& job);

  void NoteCause(const Result& result);
  void NoteUnreadable(const std::string& path, const absl::Status& error);
  void NotePacked(const std::string& path, std::string_view format);

  // Prints the summary. Call it once the threads are done.
  Exit Close(uint64_t skipped, bool json);

 private:
  struct Held {
    std::string lines;
    bool ended = false;
  };

  void Write(std::string_view lines);
  void Complain(const std::string& path, std::string_view message);

  std::mutex mutex_;
  std::condition_variable advanced_;
  uint64_t printing_ = 0;  // The job whose lines go straight out.
  std::map<uint64_t, Held> held_;
  size_t held_bytes_ = 0;

  ScanNews totals_;
  uint64_t files_ = 0;
  std::set<std::string> unreadable_;
  std::set<std::string> packed_;
  CauseLog causes_;
  Progress progress_;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_SCAN_REPORT_H_
