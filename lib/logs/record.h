// What a line of a log comes to.
#ifndef URLSIEVE_LOGS_RECORD_H_
#define URLSIEVE_LOGS_RECORD_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/internal.h"

namespace urlsieve::logs {

// A record, or a row of a table. One that has several URLs comes once for each.
struct Record {
  enum class Kind : uint8_t {
    kUrl,
    kNoUrl,       // Its fields for a URL are empty.
    kOtherEvent,  // A sensor's record of something else, such as a flow.
    // The rest could not be read, so they may hide a URL.
    kMisfit,
    kBrokenJson,
    kCut,
    kTooLong,
    kTooManyUrls,
    kNoHost,
  };

  bool is_unreadable() const { return kind >= Kind::kMisfit; }

  Kind kind = Kind::kUrl;
  uint64_t line = 0;  // Its first, from 1.
  std::string_view text;
  std::string_view url;  // Or only a host. Empty unless the kind is kUrl.
};

// What is wrong with an unreadable record, such as "is broken JSON".
URLSIEVE_INTERNAL std::string_view Fault(Record::Kind kind);

// The rest of what a record tells.
struct Context {
  int64_t time = 0;  // Seconds since 1970, or zero.
  std::string client;
  // Names and values, in order. A nested name has dots, and each value of an
  // array has the array's name.
  std::vector<std::pair<std::string, std::string>> fields;
};

}  // namespace urlsieve::logs

#endif  // URLSIEVE_LOGS_RECORD_H_
