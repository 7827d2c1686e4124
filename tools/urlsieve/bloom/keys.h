// How the bloom commands read keys and put them to a filter.
#ifndef URLSIEVE_TOOLS_BLOOM_KEYS_H_
#define URLSIEVE_TOOLS_BLOOM_KEYS_H_

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "command.h"
#include "urlsieve/filter.h"

namespace urlsieve::cli {

using Keys = std::span<const std::string_view>;
using TakeKeys = std::function<void(Keys)>;

class KeyReader {
 public:
  void Declare(Options& options);

  // Hands over the keys of `path` as they arrive. "-" is standard input.
  absl::Status Read(const std::string& path, const TakeKeys& take) const;

  // The same, and prints what `answer` gives before it waits for more.
  absl::Status Answer(const std::string& path,
                      const std::function<std::string(Keys)>& answer) const;

 private:
  std::string column_;
  bool raw_ = false;
};

// The keys for which filter.MayContain() is `answer`.
std::vector<std::string_view> KeysAnswered(bool answer, const Filter& filter,
                                           Keys keys);

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_BLOOM_KEYS_H_
