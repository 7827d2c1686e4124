#include <optional>

#include "command.h"
#include "hunt/hunter.h"
#include "jobs/options.h"
#include "screening.h"
#include "url_source.h"
#include "urlsieve/status_macros.h"
#include "verdicts.h"

namespace urlsieve::cli {
namespace {

class Hunt : public Command {
 public:
  void Declare(Options& options) override {
    screening_.Declare(options);
    jobs_.Declare(options, "LOG");
    DeclareUrlFields(options, url_);
    options.Add("--since", &since_, "Leave out what this older database blocks")
        .ValueName("OLD");
    options.Add("--summary", &summary_, "Group the hits by rule and by client");
    options.Add("--all", &all_, "List every URL, whatever its verdict");
    options.Add("--stats", &stats_, "Print the counters on standard error");
  }

  absl::StatusOr<Exit> Run() override {
    URLSIEVE_TRY(jobs_.Settle());
    URLSIEVE_ASSIGN(const logs::Fields fields, logs::Fields::Choose(url_));
    URLSIEVE_ASSIGN(const Screener screener, screening_.Open());
    std::optional<Screener> since;
    if (!since_.empty()) {
      URLSIEVE_ASSIGN(const Database old,
                      screening_.location.OpenDatabase(since_));
      URLSIEVE_ASSIGN(const auto options, screening_.WithConfiguredWrappers());
      since.emplace(old, options);
    }

    // Only a reader that starts at the top knows the line and the header.
    Walker walker(jobs_.paths, [](const std::string&) { return false; });
    LogQueue queue(walker, fields);
    HuntReport report(fields);
    const HuntPlan plan = {screener, since, fields, all_, summary_, json};
    jobs_.RunOnThreads([&] { Hunter(plan, report).Run(queue); });
    URLSIEVE_ASSIGN(const Exit exit, report.Close(walker.skipped(), json));
    if (stats_) PrintCounters(screener.counters(), json);
    return exit;
  }

 private:
  ScreeningOptions screening_;
  JobOptions jobs_;
  std::string url_;
  std::string since_;
  bool summary_ = false;
  bool all_ = false;
  bool stats_ = false;
};

[[maybe_unused]] const bool kRegistered = Register(
    {"hunt",
     "Find who went to a listed URL, in logs. Exits 1 if any is blocked, else "
     "2 if anything is in doubt",
     "urlsieve hunt -d blocklist.sieve --summary /var/log/squid/access.log*"},
    std::make_unique<Hunt>());

}  // namespace
}  // namespace urlsieve::cli
