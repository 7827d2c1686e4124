#ifndef URLSIEVE_TOOLS_HUNT_REPORT_H_
#define URLSIEVE_TOOLS_HUNT_REPORT_H_

#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "command.h"
#include "hunt/summary.h"
#include "jobs/printer.h"
#include "logs/census.h"

namespace urlsieve::cli {

struct HuntCounts {
  void Add(const HuntCounts& other);

  uint64_t records = 0;
  uint64_t urls = 0;
  uint64_t blocked = 0;
  uint64_t flagged = 0;
  uint64_t maybe = 0;
  uint64_t known = 0;  // Hits that --since has left out.
  uint64_t without_url = 0;
};

// What a chunk has come to, besides its lines.
struct HuntNews {
  struct Fault {
    uint64_t line;
    std::string what;  // Such as "is broken JSON".
  };

  HuntCounts counts;
  std::vector<Fault> faults;
  HitSummary summary;
};

// What has been seen of the log that is being read.
struct LogNotes {
  logs::Census census;
  std::map<std::string, uint64_t> lines_by_remark;
};

// Counts what `hunt` finds, and names what it could not read. Thread-safe.
class HuntReport {
 public:
  explicit HuntReport(const logs::Fields& fields) : fields_(fields) {}

  JobPrinter& printer() { return printer_; }

  // Takes the news of a log's chunks, in their order.
  void Add(const std::string& log, const logs::Chunk& chunk,
           std::span<const logs::Record> records, HuntNews& news,
           LogNotes& notes);

  void NoteError(const std::string& log, const absl::Status& error);

  // Prints the groups of hits, if any were gathered, and then the totals. Call
  // it once the threads are done.
  absl::StatusOr<Exit> Close(uint64_t skipped, bool json);

 private:
  void Remark(const std::string& log, uint64_t line, const std::string& what,
              LogNotes& notes);
  std::string Totals() const;

  const logs::Fields& fields_;
  JobPrinter printer_;
  std::mutex mutex_;
  HuntCounts counts_;
  HitSummary summary_;
  uint64_t logs_ = 0;
  uint64_t errors_ = 0;
  uint64_t unreadable_ = 0;
  uint64_t new_headers_ = 0;
  uint64_t unended_ = 0;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_HUNT_REPORT_H_
