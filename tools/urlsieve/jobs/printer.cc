#include "jobs/printer.h"

namespace urlsieve::cli {
namespace {

constexpr size_t kMostBytesHeld = size_t{8} << 20;

}  // namespace

void JobPrinter::Print(const Job& job, std::string_view lines) {
  if (lines.empty()) return;
  std::unique_lock lock(mutex_);
  advanced_.wait(lock, [&] {
    return job.number == printing_ || held_bytes_ < kMostBytesHeld || failed_;
  });
  if (job.number == printing_ || failed_) return Write(lines);
  held_[job.number].batches.emplace_back(lines);
  held_bytes_ += lines.size();
}

void JobPrinter::End(const Job& job) {
  const std::lock_guard lock(mutex_);
  held_[job.number].ended = true;
  while (auto next = held_.extract(printing_)) {
    for (const std::string& lines : next.mapped().batches) {
      Write(lines);
      held_bytes_ -= lines.size();
    }
    if (!next.mapped().ended) break;
    ++printing_;
  }
  advanced_.notify_all();
}

void JobPrinter::Complain(const std::string& path, std::string_view message) {
  const std::lock_guard lock(mutex_);
  progress_.Erase();
  PrintError(absl::UnavailableError(path + ": " + std::string(message)));
}

void JobPrinter::NoteCause(const Result& result) {
  const std::lock_guard lock(mutex_);
  progress_.Erase();
  causes_.Note(result);
}

void JobPrinter::ShowProgress(const std::function<std::string()>& text) {
  const std::lock_guard lock(mutex_);
  if (progress_.Due()) progress_.Show(text());
}

void JobPrinter::EraseProgress() {
  const std::lock_guard lock(mutex_);
  progress_.Erase();
}

void JobPrinter::Write(std::string_view lines) {
  if (failed_) return;
  progress_.Erase();
  cli::Print(lines);
  failed_ = !Flush().ok();
  if (failed_) advanced_.notify_all();
}

// A spreadsheet would take these for the start of a formula or a quoted field.
std::string FileField(const std::string& path) {
  const bool active =
      path != kStandardInput && path.find_first_of("=+-@\"") == 0;
  return Printable(active ? "./" + path : path);
}

}  // namespace urlsieve::cli
