#ifndef URLSIEVE_BASE_STATUS_H_
#define URLSIEVE_BASE_STATUS_H_

#include <string_view>

#include "absl/status/status.h"
#include "base/strings.h"
#include "urlsieve/status_macros.h"

namespace urlsieve {

// Puts "subject: " before an error's message. Leaves success alone.
inline absl::Status About(std::string_view subject,
                          const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), Concat(subject, ": ", status.message())};
}

}  // namespace urlsieve

#endif  // URLSIEVE_BASE_STATUS_H_
