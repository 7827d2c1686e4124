// Typed values out of a TOML file, with errors that name their line. toml++ is
// slow to compile, so it stays behind this header.
#ifndef URLSIEVE_TOOLS_UPDATE_SETTINGS_H_
#define URLSIEVE_TOOLS_UPDATE_SETTINGS_H_

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"

namespace urlsieve::cli {

// One table of the file. Errors quote no text value, which could be a secret.
class Settings {
 public:
  // A file's name. It is made absolute, from the folder of the TOML file.
  struct Path {
    std::string* value;
  };
  // Text, or a number that stands for its digits.
  struct TextOrNumber {
    std::string* value;
  };
  // A list of texts may be written as one text.
  using Target =
      std::variant<bool*, uint64_t*, std::string*, Path, TextOrNumber,
                   std::chrono::seconds*, std::vector<std::string>*,
                   std::optional<Settings>*, std::vector<Settings>*>;
  struct Key {
    std::string_view name;
    Target target;
  };

  static absl::StatusOr<Settings> Open(const std::string& path);

  bool Has(std::string_view key) const;

  // Leaves the target alone if the table lacks the key.
  absl::Status Read(const Key& key) const;
  // The same for each of `keys`, after it has refused any other key.
  absl::Status ReadAll(const std::vector<Key>& keys) const;

  // An error at the line of `key` or, if it is not there, of the table.
  absl::Status Error(std::string_view key, std::string_view message) const;

 private:
  struct Table;
  class ValueReader;

  explicit Settings(std::shared_ptr<const Table> table)
      : table_(std::move(table)) {}

  std::shared_ptr<const Table> table_;
};

// As a TOML string.
std::string Quoted(const std::string& text);

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_UPDATE_SETTINGS_H_
