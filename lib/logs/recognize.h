#ifndef URLSIEVE_LOGS_RECOGNIZE_H_
#define URLSIEVE_LOGS_RECOGNIZE_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "io/buffer.h"
#include "logs/fields.h"
#include "logs/layout.h"

namespace urlsieve::logs {

// What to do with a text that is no log that we know, nor clearly a table or a
// list of URLs.
enum class IfUnsure : uint8_t { kRefuse, kTakeLines };

// Tells the layout from the start of `text`, and leaves that unread. It waits
// for more only if the lines at hand do not tell.
absl::StatusOr<Layout> Recognize(io::Buffer& text, const Fields& fields,
                                 IfUnsure if_unsure);

}  // namespace urlsieve::logs

#endif  // URLSIEVE_LOGS_RECOGNIZE_H_
