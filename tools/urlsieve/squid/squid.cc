#include <optional>

#include "absl/cleanup/cleanup.h"
#include "command.h"
#include "live/file_source.h"
#include "live/reloader.h"
#include "output.h"
#include "screening.h"
#include "squid/metrics_writer.h"
#include "squid/protocol.h"
#include "squid/signals.h"
#include "urlsieve/input.h"
#include "urlsieve/status_macros.h"
#include "verdicts.h"

namespace urlsieve::cli::squid {
namespace {

class Squid : public Command {
 public:
  void Declare(Options& options) override {
    screening_.Declare(options);
    options.Add("--pass-unsure", &pass_unsure_,
                "Let a maybe or an unreadable URL through");
    options.Add("--metrics", &metrics_path_, "Keep Prometheus text in FILE")
        .IsOutput()
        .ValueName("FILE");
    options.Add("--stats", &stats_,
                "Print the counters on standard error at the end");
  }

  absl::StatusOr<Exit> Run() override {
    // Squid dies with helpers that exit at once, so only what can never come
    // right is an error here.
    URLSIEVE_TRY(CheckListsAreFiles());
    Signals signals;
    URLSIEVE_ASSIGN(const Screener screener,
                    screening_.Open(ScreeningOptions::Reloading::kKeepTrying));
    URLSIEVE_ASSIGN(live::Reloader* const reloader,
                    live::Access::ReloaderOf(screener));
    std::optional<MetricsWriter> metrics;
    if (!metrics_path_.empty()) metrics.emplace(metrics_path_, screener);
    const auto finish = [&] {
      if (metrics) metrics->Write();
      if (stats_) PrintCounters(screener.counters(), json);
    };
    signals.Set({[reloader] { reloader->LoadAllAgain(); }, finish});
    const absl::Cleanup at_end = [&] {
      signals.Set({});
      finish();
    };
    URLSIEVE_TRY(Serve(screener, metrics));
    return Exit::kOk;
  }

 private:
  absl::Status CheckListsAreFiles() const {
    for (const auto& [path, role] : screening_.Lists()) {
      if (live::IsStream(path)) {
        return absl::InvalidArgumentError(
            path + ": a helper reads its lists again, so they must be files");
      }
    }
    return absl::OkStatus();
  }

  // Answers all the lines that have arrived in one batch and one write.
  absl::Status Serve(const Screener& screener,
                     std::optional<MetricsWriter>& metrics) const {
    URLSIEVE_ASSIGN(Input input,
                    Input::Open("-", {.mode = InputOptions::Mode::kBytes}));
    Responder responder(pass_unsure_);
    std::string replies;
    while (true) {
      URLSIEVE_ASSIGN(const auto lines, input.Next());
      if (lines.empty()) return absl::OkStatus();
      replies.clear();
      if (screener.is_ready()) {
        const auto results = responder.Answer(screener, lines, replies);
        if (metrics) metrics->CountHits(results);
      } else {
        Responder::Decline(lines, replies);
        if (metrics) metrics->CountDeclined(lines.size());
      }
      Print(replies);
      URLSIEVE_TRY(Flush());
    }
  }

  ScreeningOptions screening_;
  bool pass_unsure_ = false;
  std::string metrics_path_;
  bool stats_ = false;
};

[[maybe_unused]] const bool kRegistered =
    Register({"squid", "Answer Squid as an external ACL helper",
              "echo '1 http://bad.example/ -' | urlsieve squid -d all.sieve"},
             std::make_unique<Squid>());

}  // namespace
}  // namespace urlsieve::cli::squid
