#include "base/strings.h"
#include "command.h"
#include "output.h"
#include "screening.h"
#include "url_source.h"
#include "urlsieve/status_macros.h"
#include "verdicts.h"

namespace urlsieve::cli {
namespace {

class Check : public Command {
 public:
  void Declare(Options& options) override {
    screening_.Declare(options);
    source_.Declare(options);
    options.Add("--hits", &hits_only_, "Leave out the clean URLs");
    options.Add("--stats", &stats_, "Print the counters on standard error");
  }

  absl::StatusOr<Exit> Run() override {
    URLSIEVE_TRY(source_.RefuseFiles());
    screening_.list_column = source_.column;
    URLSIEVE_ASSIGN(const Screener screener,
                    screening_.Open(source_.IsStream()
                                        ? ScreeningOptions::Reloading::kFollow
                                        : ScreeningOptions::Reloading::kNever));
    const absl::Status status =
        source_.AnswerAll([&](const UrlSource::Batch& batch, std::string& out) {
          Answer(screener, batch, out);
        });
    // Output that was lost must not pass for a complete list of hits.
    URLSIEVE_TRY(Flush());
    if (!status.ok()) PrintError(status);

    const Counters counters = screener.counters();
    if (stats_) PrintCounters(counters, json);

    if (counters.blocked > 0) return Exit::kBlocked;
    return status.ok() && counters.maybe + counters.invalid == 0 ? Exit::kOk
                                                                 : Exit::kError;
  }

 private:
  void Answer(const Screener& screener, const UrlSource::Batch& batch,
              std::string& out) {
    const auto [urls, origins] = batch;
    if (results_.size() < urls.size()) results_.resize(urls.size());
    screener.CheckBatch(urls, results_);
    for (size_t i = 0; i < urls.size(); ++i) {
      Result& result = results_[i];
      if (hits_only_ && result.verdict == Verdict::kClean) continue;
      std::string_view shown = urls[i];
      if (!origins.empty() && !origins[i].fault.empty()) {
        shown = origins[i].record;
        result.cause =
            absl::DataLossError(Concat("the record ", origins[i].fault));
      }
      if (json) {
        std::vector<Json::Member> members = VerdictMembers(shown, result);
        if (!origins.empty()) members.emplace_back("line", origins[i].line);
        out += Json::Object(members).Line();
      } else {
        causes_.Note(result);
        AppendVerdictFields(shown, result, out);
        out += '\n';
      }
    }
  }

  ScreeningOptions screening_;
  UrlSource source_;
  bool hits_only_ = false;
  bool stats_ = false;
  std::vector<Result> results_;
  CauseLog causes_;
};

const bool kRegistered = Register(
    {"check",
     "Screen URLs. Exits 1 if any is blocked, else 2 if any is in doubt",
     "urlsieve check -d blocklist.sieve --stats http://bad.example/x"},
    std::make_unique<Check>());

}  // namespace
}  // namespace urlsieve::cli
