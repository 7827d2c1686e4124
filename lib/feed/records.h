#ifndef URLSIEVE_FEED_RECORDS_H_
#define URLSIEVE_FEED_RECORDS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "feed/columns.h"
#include "feed/entry.h"
#include "urlsieve/feed_options.h"

namespace urlsieve::feed {

// Finds the entries in a stream of nested objects and arrays.
//
// An object in an array is a record. Its own entry outranks those nested in it,
// which describe it. Any other object is a wrapper, and the other way round.
class RecordReader {
 public:
  // With `lines`, each outermost object is a record.
  RecordReader(const FeedOptions& options, bool lines, Sink& sink);

  size_t depth() const { return open_.size(); }

  void OpenObject() { Open(false); }
  void OpenArray() { Open(true); }
  void Key(std::string_view key) { key_ = key; }
  void Value(std::string_view value, uint64_t line);
  absl::Status Close();

  // Forgets all that is open, after a line that was not JSON.
  void Reset();

 private:
  // What a key says of the array or object under it.
  enum class Holds : uint8_t {
    kUnknown,
    kEntries,
    kIndicators,  // They outrank the record that has them.
    kAllowed,
    kReferences,
  };

  struct Name {
    Heading heading;
    Holds holds;
    bool chosen;  // By the user.
    bool is_detail;
  };

  struct Finding {
    uint64_t line;
    std::string text;
    std::string_view skip_reason;  // Empty for an entry.
    RecordDetails details = {};
  };

  struct Frame {
    bool is_array = false;
    bool is_record = false;
    bool in_record = false;
    bool unwanted = false;
    bool has_nested_entries = false;
    bool has_indicators = false;
    Holds holds = Holds::kUnknown;
    size_t first_finding = 0;
    uint64_t line = 0;
    std::vector<Column> members;  // Those that matter, with one cell each.
  };

  void Open(bool is_array);
  Name Classify(const std::string& key);
  absl::StatusOr<std::optional<Finding>> ReadMembers(const Frame& object);
  void DeliverIfSettled(const Frame& frame);

  const FeedOptions& options_;
  bool lines_;
  Sink& sink_;
  std::string key_;
  std::vector<Frame> open_;
  std::vector<Finding> findings_;  // Held until their record has closed.
  absl::flat_hash_map<std::string, Name> names_;
  absl::flat_hash_map<std::string, Schema> schemas_;
};

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_RECORDS_H_
