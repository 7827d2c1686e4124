#include "bloom/keys.h"

#include <memory>

#include "base/strings.h"
#include "output.h"
#include "urlsieve/input.h"
#include "urlsieve/status_macros.h"
#include "urlsieve/url.h"

namespace urlsieve::cli {

void KeyReader::Declare(Options& options) {
  const Option column =
      options
          .Add("--column", &column_,
               "Keys are this column of a table, by name or by number from 1")
          .ValueName("NAME|N");
  options
      .Add("--raw", &raw_,
           "Unpack and decode nothing, and end lines only at LF or CR LF")
      .Excludes(column);
}

absl::Status KeyReader::Read(const std::string& path,
                             const TakeKeys& take) const {
  return Answer(path, [&](Keys keys) {
    take(keys);
    return std::string();
  });
}

absl::Status KeyReader::Answer(
    const std::string& path,
    const std::function<std::string(Keys)>& answer) const {
  using Mode = InputOptions::Mode;
  const Mode lines = raw_ ? Mode::kBytes : Mode::kLines;
  URLSIEVE_ASSIGN(
      Input input,
      Input::Open(path, {column_.empty() ? lines : Mode::kUrls, column_}));
  Progress progress;
  std::vector<std::string_view> keys;
  for (uint64_t count = 0;;) {
    URLSIEVE_ASSIGN(const Keys rows, input.Next());
    if (rows.empty()) return absl::OkStatus();
    keys.clear();
    for (const std::string_view row : rows) {
      if (row.size() > kMaxUrlBytes) {
        return absl::InvalidArgumentError(path + ": key " +
                                          WithCommas(count + keys.size() + 1) +
                                          " is longer than the limit of " +
                                          WithCommas(kMaxUrlBytes) + " bytes");
      }
      if (!row.empty()) keys.push_back(row);
    }
    for (const Input::Origin& origin : input.origins()) {
      if (origin.fault.empty()) continue;
      return absl::InvalidArgumentError(
          Concat(path, ": line ", origin.line, " ", origin.fault));
    }
    const std::string text = answer(keys);
    if (!text.empty() && OutputIsTerminal()) progress.Erase();
    Print(text);
    URLSIEVE_TRY(Flush());
    count += keys.size();
    if (progress.Due()) progress.Show(WithCommas(count) + " keys");
  }
}

std::vector<std::string_view> KeysAnswered(bool answer, const Filter& filter,
                                           Keys keys) {
  const auto answers = std::make_unique<bool[]>(keys.size());
  filter.MayContainBatch(keys, {answers.get(), keys.size()});
  std::vector<std::string_view> chosen;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (answers[i] == answer) chosen.push_back(keys[i]);
  }
  return chosen;
}

}  // namespace urlsieve::cli
