#include "jobs/options.h"

#include <algorithm>
#include <thread>

#include "jobs/walker.h"

namespace urlsieve::cli {
namespace {

constexpr uint64_t kMostThreads = 256;

}  // namespace

void JobOptions::Declare(Options& options, const std::string& name) {
  options.Add(name, &paths,
              "Files and directories; - or none is standard input");
  options.Add("-j,--threads", &threads, "By default, one for each core");
}

absl::Status JobOptions::Settle() {
  threads = threads.value_or(std::clamp<uint64_t>(
      std::thread::hardware_concurrency(), 1, kMostThreads));
  if (threads < 1 || threads > kMostThreads) {
    return absl::InvalidArgumentError("--threads must be from 1 to " +
                                      std::to_string(kMostThreads));
  }
  if (paths.empty()) paths.emplace_back(kStandardInput);
  if (std::ranges::count(paths, kStandardInput) > 1) {
    return absl::InvalidArgumentError("standard input is given twice");
  }
  return absl::OkStatus();
}

void JobOptions::RunOnThreads(const std::function<void()>& work) const {
  std::vector<std::jthread> others;
  while (others.size() + 1 < threads) others.emplace_back(work);
  work();
}

}  // namespace urlsieve::cli
