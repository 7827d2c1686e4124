#ifndef URLSIEVE_LOGS_CENSUS_H_
#define URLSIEVE_LOGS_CENSUS_H_

#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "base/internal.h"
#include "logs/chunk.h"
#include "logs/fields.h"
#include "logs/record.h"

namespace urlsieve::logs {

// Finds out whether a log was of any use. Give it the chunks in order.
class URLSIEVE_INTERNAL Census {
 public:
  // At the end of a log, says why it could not be read to its end, or why none
  // of its records has a URL. It is then ready for the next log.
  absl::Status Add(const Chunk& chunk, std::span<const Record> records,
                   const Fields& fields);

 private:
  bool has_record_ = false;
  bool has_url_ = false;
  bool has_path_ = false;
  bool has_readable_ = false;
};

}  // namespace urlsieve::logs

#endif  // URLSIEVE_LOGS_CENSUS_H_
