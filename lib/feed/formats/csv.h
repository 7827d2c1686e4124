#ifndef URLSIEVE_FEED_FORMATS_CSV_H_
#define URLSIEVE_FEED_FORMATS_CSV_H_

#include "absl/status/statusor.h"
#include "feed/sample.h"
#include "feed/table.h"

namespace urlsieve::feed {

// The layout of a sample that kCsv recognizes. Fails if it takes a choice.
absl::StatusOr<TableLayout> CsvLayout(const Sample& sample);

}  // namespace urlsieve::feed

#endif  // URLSIEVE_FEED_FORMATS_CSV_H_
