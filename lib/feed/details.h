// The threat, reference and dates that a record gives with its entry.
#ifndef URLSIEVE_FEED_DETAILS_H_
#define URLSIEVE_FEED_DETAILS_H_

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "feed/sink.h"
#include "urlsieve/listing.h"

namespace urlsieve::feed {

// Collects one record's details.
class RecordDetails {
 public:
  void Clear();

  void SetThreat(std::string_view text) { details_.threat = text; }
  void SetReference(std::string_view text) { details_.reference = text; }
  // A date that cannot be read is left out, and Warn() tells of it.
  void SetFirstSeen(std::string_view date);
  void SetExpires(std::string_view date);

  // For Statement::details. Null if there are none.
  const Details* get() const;

  // Call it once the record has given its entry.
  void Warn(Sink& sink) const;

 private:
  Details details_;
  std::string_view first_seen_warning_;
  std::string_view expires_warning_;
};

// Which columns of a table, or members of a JSON record, hold details.
class DetailColumns {
 public:
  // Whether a column of this name may be one.
  static bool Wants(std::string_view name);

  DetailColumns() = default;
  DetailColumns(std::span<const std::string> names, size_t entry_column);

  void Read(std::span<const std::string_view> cells,
            RecordDetails& details) const;

 private:
  // For each detail, the best first. The first cell with a value counts.
  std::array<std::vector<size_t>, 5> columns_;
  bool is_phishing_ = false;
};

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_DETAILS_H_
