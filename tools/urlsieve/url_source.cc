#include "url_source.h"

#include <filesystem>
#include <system_error>

#include "base/strings.h"
#include "live/file_source.h"
#include "output.h"
#include "urlsieve/status_macros.h"

namespace urlsieve::cli {

namespace {

// Names the first few records that cannot be read.
class FaultLog {
 public:
  explicit FaultLog(const std::string& file) : file_(file) {}

  void Note(std::span<const Input::Origin> origins) {
    for (const Input::Origin& origin : origins) {
      if (origin.fault.empty() || ++faults_ > kMostLinesNamed) continue;
      Tell(Concat("line ", origin.line, " ", origin.fault));
    }
  }

  void Close(uint64_t other_events) const {
    if (faults_ > kMostLinesNamed) {
      Tell(Counted(faults_, "record") + " in all could not be read");
    }
    if (other_events > 0) {
      Tell("left out " + Counted(other_events, "record") +
           " of no request, such as flows");
    }
  }

 private:
  void Tell(const std::string& message) const {
    PrintError(absl::DataLossError(Concat(
        file_.empty() || file_ == "-" ? "stdin" : file_, ": ", message)));
  }

  const std::string& file_;
  uint64_t faults_ = 0;
};

}  // namespace

Option DeclareUrlFields(Options& options, std::string& pattern) {
  return options
      .Add("--url", &pattern,
           "The fields that make a record's URL, as in '{host}{uri}'")
      .ValueName("FIELDS");
}

void UrlSource::Declare(Options& options) {
  const Option urls = options.Add(
      "URL", &arguments, "With none, lines are read from standard input");
  options.Add("-i,--input", &file, "A list, a table or a log, packed or not")
      .ValueName("FILE")
      .Excludes(urls);
  options
      .Add("--column", &column, "A table's column, by name or by number from 1")
      .ValueName("NAME|N");
  DeclareUrlFields(options, url).Excludes(urls);
}

bool UrlSource::IsStream() const {
  return arguments.empty() && (file.empty() || live::IsStream(file));
}

// Mirrors and web servers have folders that are named after hosts.
absl::Status UrlSource::RefuseFiles() const {
  for (const std::string& argument : arguments) {
    std::error_code error;
    const auto status = std::filesystem::status(argument, error);
    if (!exists(status) ||
        (is_directory(status) && argument.find('.', 2) != argument.npos)) {
      continue;
    }
    return absl::InvalidArgumentError(
        is_directory(status)
            ? argument + ": is a folder; `urlsieve hunt` reads a folder of logs"
            : Concat(argument, ": is a file; give it with -i, or write http://",
                     argument, " for the URL"));
  }
  return absl::OkStatus();
}

absl::Status UrlSource::AnswerAll(const Answer& answer) const {
  std::string out;
  const auto print = [&](const Batch& batch) {
    out.clear();
    answer(batch, out);
    Print(out);
    return Flush();
  };
  if (!arguments.empty()) {
    const std::vector<std::string_view> urls(arguments.begin(),
                                             arguments.end());
    return print({urls});
  }

  const bool plain_lines = file.empty() && column.empty() && url.empty();
  URLSIEVE_ASSIGN(Input input,
                  Input::Open(file.empty() ? "-" : file,
                              {plain_lines ? InputOptions::Mode::kLines
                                           : InputOptions::Mode::kUrls,
                               column, url}));
  FaultLog faults(file);
  Progress progress;
  for (uint64_t count = 0;;) {
    URLSIEVE_ASSIGN(const auto urls, input.Next());
    if (urls.empty()) break;
    faults.Note(input.origins());
    URLSIEVE_TRY(print({urls, input.origins()}));
    count += urls.size();
    // Answers that go to the terminal are progress enough.
    if (!OutputIsTerminal() && progress.Due()) {
      progress.Show(WithCommas(count) + " URLs");
    }
  }
  progress.Erase();
  faults.Close(input.other_events());
  return absl::OkStatus();
}

}  // namespace urlsieve::cli
