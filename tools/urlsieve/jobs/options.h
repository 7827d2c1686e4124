#ifndef URLSIEVE_TOOLS_JOBS_OPTIONS_H_
#define URLSIEVE_TOOLS_JOBS_OPTIONS_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "command.h"

namespace urlsieve::cli {

// The paths that a command reads, and the threads that share them out.
struct JobOptions {
  // `name` is what the help calls a path.
  void Declare(Options& options, const std::string& name);

  // Fills in the defaults, and refuses what cannot be done.
  absl::Status Settle();

  // Runs `work` on each thread, this one included, and waits for them all.
  void RunOnThreads(const std::function<void()>& work) const;

  std::vector<std::string> paths;
  std::optional<uint64_t> threads;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_JOBS_OPTIONS_H_
