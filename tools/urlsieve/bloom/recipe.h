#ifndef URLSIEVE_TOOLS_BLOOM_RECIPE_H_
#define URLSIEVE_TOOLS_BLOOM_RECIPE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "bloom/keys.h"
#include "command.h"
#include "urlsieve/filter.h"

namespace urlsieve::cli {

// The options that choose a filter's kind and size.
class Recipe {
 public:
  // Passes all the keys to its argument.
  using KeySource = std::function<absl::Status(const TakeKeys&)>;

  // With no `default_capacity`, a fixed filter is sized for the keys it gets.
  explicit Recipe(std::optional<uint64_t> default_capacity = std::nullopt)
      : default_capacity_(default_capacity) {}

  void Declare(Options& options);

  // Holds all the keys in memory only if it must.
  absl::StatusOr<std::unique_ptr<Filter>> Build(const KeySource& source) const;

  bool bit_file = false;  // The filter is to be saved as one.

 private:
  FilterKind kind() const;
  double error() const { return error_.value_or(ScalableOptions().error); }
  absl::Status CheckOptionsSuitKind() const;
  std::optional<uint64_t> FixedBits() const;
  absl::StatusOr<std::unique_ptr<BloomFilter>> MakeEmpty(
      uint64_t capacity) const;

  std::optional<uint64_t> default_capacity_;
  std::string kind_;
  std::optional<uint64_t> bits_;
  std::optional<uint64_t> hashes_;
  std::optional<uint64_t> capacity_;
  std::optional<uint64_t> initial_capacity_;
  std::optional<double> error_;
  std::optional<double> growth_;
  std::optional<double> tightening_;
};

}  // namespace urlsieve::cli

#endif  // URLSIEVE_TOOLS_BLOOM_RECIPE_H_
