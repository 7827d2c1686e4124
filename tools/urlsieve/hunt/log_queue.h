#ifndef URLSIEVE_TOOLS_HUNT_LOG_QUEUE_H_
#define URLSIEVE_TOOLS_HUNT_LOG_QUEUE_H_

#include <condition_variable>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "hunt/report.h"
#include "jobs/walker.h"
#include "logs/chunk.h"
#include "logs/fields.h"
#include "logs/reader.h"

namespace urlsieve::cli {

// A file whose chunks are shared among threads, which then take turns to report
// on them.
class LogFile {
 public:
  LogFile(Job job, const logs::Fields& fields)
      : job_(std::move(job)),
        reader_(job_.path, fields, logs::IfUnsure::kRefuse) {}

  const Job& job() const { return job_; }

  // Waits until the turns of all earlier chunks have ended.
  void AwaitTurn(uint64_t chunk);
  void EndTurn();

  LogNotes notes;  // For the thread whose turn it is.

 private:
  friend class LogQueue;

  // False if the chunk is the last. It may then be empty.
  bool Read(logs::Chunk& chunk);

  const Job job_;
  logs::Reader reader_;
  bool is_being_read_ = false;  // These two are the queue's to guard.
  uint64_t chunks_read_ = 0;

  std::mutex mutex_;
  std::condition_variable turn_ended_;
  uint64_t turn_ = 0;
};

// Hands out chunks of the earliest file that no other thread is reading just
// then. So threads share one large file, and unpack many files side by side.
// Thread-safe.
class LogQueue {
 public:
  struct Ticket {
    std::shared_ptr<LogFile> file;
    uint64_t turn = 0;
    bool ends_file = false;
  };

  // Both must outlive it.
  LogQueue(Walker& walker, const logs::Fields& fields)
      : walker_(walker), fields_(fields) {}

  // Fills `chunk`, whose turn the caller must take and end.
  std::optional<Ticket> Next(logs::Chunk& chunk);

 private:
  Walker& walker_;
  const logs::Fields& fields_;
  std::mutex mutex_;
  std::condition_variable read_ended_;
  std::list<std::shared_ptr<LogFile>> open_;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_HUNT_LOG_QUEUE_H_
