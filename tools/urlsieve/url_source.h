#ifndef URLSIEVE_TOOLS_URL_SOURCE_H_
#define URLSIEVE_TOOLS_URL_SOURCE_H_

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "command.h"
#include "urlsieve/input.h"

namespace urlsieve::cli {

// Declares --url, which names the fields of a log.
Option DeclareUrlFields(Options& options, std::string& pattern);

// A command's URLs: its arguments, the rows of -i, or else standard input.
struct UrlSource {
  // `origins` is empty unless they are of a log or a table.
  struct Batch {
    std::span<const std::string_view> urls;
    std::span<const Input::Origin> origins = {};
  };

  // Appends the batch's answers to `out`.
  using Answer = std::function<void(const Batch& batch, std::string& out)>;

  void Declare(Options& options);

  // Whether URLs may go on arriving for any length of time.
  bool IsStream() const;

  // Fails if an argument is the name of a file, as when -i is forgotten.
  absl::Status RefuseFiles() const;

  // Prints each batch's answers before it waits for more input.
  absl::Status AnswerAll(const Answer& answer) const;

  std::vector<std::string> arguments;
  std::string file;
  std::string column;
  std::string url;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_URL_SOURCE_H_
