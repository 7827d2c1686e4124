#include "hunt/log_queue.h"

#include <algorithm>

namespace urlsieve::cli {

void LogFile::AwaitTurn(uint64_t chunk) {
  std::unique_lock lock(mutex_);
  turn_ended_.wait(lock, [&] { return turn_ == chunk; });
}

void LogFile::EndTurn() {
  const std::lock_guard lock(mutex_);
  ++turn_;
  turn_ended_.notify_all();
}

bool LogFile::Read(logs::Chunk& chunk) {
  if (job_.error.ok()) return reader_.Next(chunk);
  chunk.Clear();
  chunk.ends_log = true;
  chunk.status = job_.error;
  return false;
}

std::optional<LogQueue::Ticket> LogQueue::Next(logs::Chunk& chunk) {
  std::unique_lock lock(mutex_);
  auto place = open_.end();
  while ((place = std::ranges::find(open_, false, &LogFile::is_being_read_)) ==
         open_.end()) {
    if (std::optional<Job> job = walker_.Next()) {
      open_.push_back(std::make_shared<LogFile>(*std::move(job), fields_));
    } else if (open_.empty()) {
      return std::nullopt;
    } else {
      read_ended_.wait(lock);
    }
  }
  Ticket ticket = {*place, (*place)->chunks_read_++};
  ticket.file->is_being_read_ = true;
  lock.unlock();
  ticket.ends_file = !ticket.file->Read(chunk);
  lock.lock();
  ticket.file->is_being_read_ = false;
  if (ticket.ends_file) open_.erase(place);
  read_ended_.notify_all();
  return ticket;
}

}  // namespace urlsieve::cli
