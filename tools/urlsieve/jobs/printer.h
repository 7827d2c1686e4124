#ifndef URLSIEVE_TOOLS_JOBS_PRINTER_H_
#define URLSIEVE_TOOLS_JOBS_PRINTER_H_

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/walker.h"
#include "output.h"
#include "urlsieve/result.h"
#include "verdicts.h"

namespace urlsieve::cli {

// All that jobs print while they run. Their lines come out in the order of the
// jobs, whichever thread finishes first, in bounded memory. Thread-safe.
class JobPrinter {
 public:
  // A job should hand over its lines once it has this many bytes of them.
  static constexpr size_t kBatchBytes = size_t{64} << 10;

  // Waits if too much is held back behind an earlier job.
  void Print(const Job& job, std::string_view lines);

  // Every job must be ended, unless the output has failed.
  void End(const Job& job);

  // Whether standard output has failed, so that there is no use in going on.
  bool failed() const { return failed_; }

  // These write to standard error at once.
  void Complain(const std::string& path, std::string_view message);
  void NoteCause(const Result& result);
  void ShowProgress(const std::function<std::string()>& text);
  void EraseProgress();

 private:
  struct Held {
    std::vector<std::string> batches;
    bool ended = false;
  };

  void Write(std::string_view lines);

  std::mutex mutex_;
  std::condition_variable advanced_;
  uint64_t printing_ = 0;  // The job whose lines go straight out.
  std::map<uint64_t, Held> held_;
  size_t held_bytes_ = 0;
  std::atomic<bool> failed_ = false;
  CauseLog causes_;
  Progress progress_;
};

// A path as a field of a line.
std::string FileField(const std::string& path);

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_JOBS_PRINTER_H_
