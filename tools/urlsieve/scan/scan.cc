#include <memory>
#include <optional>
#include <string>

#include "command.h"
#include "jobs/options.h"
#include "jobs/walker.h"
#include "output.h"
#include "scan/report.h"
#include "scan/worker.h"
#include "screening.h"
#include "urlsieve/status_macros.h"
#include "verdicts.h"

namespace urlsieve::cli {
namespace {

class Scan : public Command {
 public:
  void Declare(Options& options) override {
    screening_.Declare(options);
    jobs_.Declare(options, "PATH");
    options.Add("--all", &all_, "List the clean URLs too");
    options.Add(
        "--no-unpack", &no_unpack_,
        "Search the bytes as they are: open no mail, archive or document");
    options.Add("--stats", &stats_, "Print the counters on standard error");
  }

  absl::StatusOr<Exit> Run() override {
    URLSIEVE_TRY(jobs_.Settle());
    URLSIEVE_ASSIGN(const Screener screener, screening_.Open());

    Walker walker(jobs_.paths, [this](const std::string& path) {
      return no_unpack_ || HasNothingToUnpack(path);
    });
    ScanReport report;
    jobs_.RunOnThreads([&] {
      ScanWorker worker(screener, report,
                        {.all = all_, .json = json, .unpack = !no_unpack_});
      while (!report.printer().failed()) {
        const std::optional<Job> job = walker.Next();
        if (!job) break;
        worker.Do(*job);
      }
    });
    // Output that was lost must not pass for a complete list of hits.
    URLSIEVE_TRY(Flush());
    const Exit exit = report.Close(walker.skipped(), json);
    if (stats_) PrintCounters(screener.counters(), json);
    return exit;
  }

 private:
  ScreeningOptions screening_;
  JobOptions jobs_;
  bool all_ = false;
  bool no_unpack_ = false;
  bool stats_ = false;
};

const bool kRegistered =
    Register({"scan",
              "Find and screen the URLs in files, mail, archives and "
              "documents. Exits 1 if any is blocked, else 2 if "
              "anything is in doubt",
              "urlsieve scan -d blocklist.sieve ~/Downloads"},
             std::make_unique<Scan>());

}  // namespace
}  // namespace urlsieve::cli
