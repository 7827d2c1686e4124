#ifndef URLSIEVE_TOOLS_SCAN_WORKER_H_
#define URLSIEVE_TOOLS_SCAN_WORKER_H_

#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "jobs/walker.h"
#include "scan/report.h"
#include "urlsieve/scanner.h"
#include "urlsieve/unpack.h"

namespace urlsieve::cli {

// By the file's two ends. If so, threads can share it out.
bool HasNothingToUnpack(const std::string& path);

// One thread's share of the jobs.
class ScanWorker {
 public:
  struct Options {
    bool all = false;
    bool json = false;
    bool unpack = true;
  };

  ScanWorker(const Screener& screener, ScanReport& report,
             const Options& options);

  void Do(const Job& job);

 private:
  absl::Status OpenAndScan();
  absl::Status Scan(int fd);
  absl::Status ScanAsItIs(int fd);
  absl::Status ScanUnpacking(int fd);
  absl::StatusOr<size_t> Read(int fd, std::span<char> out);
  bool Take(const Finding& finding);

  ScanReport& report_;
  const Options options_;
  Scanner scanner_;
  UnpackingScanner unpacking_scanner_;
  std::unique_ptr<char[]> buffer_;
  const Job* job_ = nullptr;
  uint64_t offset_ = 0;  // In the file, of the next read.
  ScanNews news_;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_SCAN_WORKER_H_
