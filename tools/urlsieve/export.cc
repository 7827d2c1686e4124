#include "absl/strings/str_cat.h"
#include "command.h"
#include "json.h"
#include "location.h"
#include "output.h"
#include "urlsieve/exporter.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli {
namespace {

void PrintAsJson(std::string_view lines) {
  for (size_t end = 0; (end = lines.find('\n')) != lines.npos;
       lines.remove_prefix(end + 1)) {
    Print(Json::Object({{"line", lines.substr(0, end)}}).Line());
  }
}

class ExportCommand : public Command {
 public:
  void Declare(Options& options) override {
    DeclareOnlyDatabase(options, path_);
    options.Add("--format", &format_, "What to write on standard output")
        .OneOf(ExportFormats())
        .Required();
    location_.Declare(options);
  }

  absl::StatusOr<Exit> Run() override {
    URLSIEVE_ASSIGN(const Database database, location_.OpenOnlyDatabase(path_));
    URLSIEVE_ASSIGN(const ExportReport report,
                    Export(database, format_, json ? PrintAsJson : Print));
    URLSIEVE_TRY(Flush());
    const uint64_t left_out =
        report.inexpressible + report.allow_inside + report.undone;
    if (json) {
      PrintToStderr(Json::Object({{"exported", report.exported},
                                  {"left_out", left_out},
                                  {"inexpressible", report.inexpressible},
                                  {"allow_inside", report.allow_inside},
                                  {"undone", report.undone}})
                        .Line());
    } else if (left_out > 0) {
      PrintToStderr(absl::StrCat(
          "Left out ", WithCommas(left_out), " of ",
          WithCommas(left_out + report.exported),
          " rules: ", WithCommas(report.inexpressible), " that ", format_,
          " cannot express, ", WithCommas(report.allow_inside),
          " with an allow rule inside, ", WithCommas(report.undone),
          " allowed, held back or expired\n"));
    }
    return Exit::kOk;
  }

 private:
  std::string path_;
  std::string format_;
  LocationOptions location_;
};

[[maybe_unused]] const bool kRegistered =
    Register({"export", "Write a database's rules for another program",
              "urlsieve export all.sieve --format rpz > blocked.zone"},
             std::make_unique<ExportCommand>());

}  // namespace
}  // namespace urlsieve::cli
