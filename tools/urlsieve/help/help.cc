// `urlsieve help`.
#include "command.h"
#include "help/pages.h"
#include "output.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli::help {
namespace {

class Help : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("COMMAND", &words_, "With none, all are listed");
    options.Add("--roff", &roff_,
                "Describe every command, as the man page does");
  }
  bool has_json() const override { return false; }

  absl::StatusOr<Exit> Run() override {
    URLSIEVE_ASSIGN(const Entry* const entry, Find(words_));
    Print(roff_ ? ManSections() : Page(entry));
    return Exit::kOk;
  }

 private:
  std::vector<std::string> words_;
  bool roff_ = false;
};

[[maybe_unused]] const bool kRegistered =
    Register({"help", "Describe a command", "urlsieve help check"},
             std::make_unique<Help>());

}  // namespace
}  // namespace urlsieve::cli::help
