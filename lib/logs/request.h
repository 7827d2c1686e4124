// From a record's values to the request that it tells of.
#ifndef URLSIEVE_LOGS_REQUEST_H_
#define URLSIEVE_LOGS_REQUEST_H_

#include <cstdint>
#include <string_view>

#include "io/text_store.h"
#include "logs/fields.h"
#include "logs/record.h"

namespace urlsieve::logs {

struct Request {
  Record::Kind kind = Record::Kind::kUrl;
  std::string_view url = {};
  std::string_view other_url = {};  // If the record names two places.
};

// `is_escaped` says that the log writes odd bytes as \xNN. The URL points into
// the values or into `store`.
Request FindRequest(const Fields& fields, const Values& values, bool is_escaped,
                    io::TextStore& store);

// Empty or zero if the record does not tell.
std::string_view FindClient(const Values& values);
int64_t FindTime(const Values& values);

// The "/x" of "GET /x HTTP/1.1". Empty if the line is no request.
std::string_view TargetOf(std::string_view request_line);

}  // namespace urlsieve::logs

#endif  // URLSIEVE_LOGS_REQUEST_H_
